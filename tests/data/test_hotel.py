"""The shipped hotel files have the thesis's shape and do not leak into each other."""

import csv
import re
from collections import Counter

import pytest

from rbmt.paths import DATA


def read(name):
    with open(DATA / "hotel" / f"{name}.csv", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def column(name, key):
    return [row[key] for row in read(name)]


def test_the_phrasebook_has_the_shape_of_the_thesis_corpus():
    sizes = Counter(column("phrasebook", "target"))
    assert (sizes.total(), len(sizes)) == (564, 120)
    assert set(sizes.values()) <= {4, 5, 6}
    assert len(set(column("phrasebook", "group"))) == 20


def test_every_target_has_two_test_queries():
    targets = set(column("phrasebook", "target"))
    assert Counter(column("test", "target")) == dict.fromkeys(targets, 2)


def test_the_unmatched_queries_are_of_three_kinds():
    kinds = Counter(column("no-match", "kind"))
    assert kinds == {"reversed": 25, "near miss": 40, "unrelated": 35}


def test_no_sentence_occurs_twice_within_or_across_the_files():
    sentences = Counter(
        re.sub(r"\W", "", sentence.casefold())
        for name in ("phrasebook", "validation", "test", "no-match", "changed")
        for sentence in column(name, "source")
    )
    assert [sentence for sentence, count in sentences.items() if count > 1] == []


@pytest.mark.parametrize("name", ["phrasebook", "test"])
def test_each_target_has_one_name_and_one_group(name):
    named = [(row["target"], row["group"]) for row in read("categories")]
    assert len(named) == len(set(column("categories", "category"))) == 120
    assert {(row["target"], row["group"]) for row in read(name)} == set(named)


def test_the_example_of_table_19_is_an_entry():
    entries = {row["source"]: row["target"] for row in read("phrasebook")}
    assert entries["do you have a cheaper room"] == "saya ingin kamar yang lebih murah"
