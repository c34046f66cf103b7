import copy
import pickle

import pytest

from rbmt import Phrasebook, Translator
from rbmt.translation.deciding import verifier
from rbmt.translation.errors import InputError
from rbmt.translation.matching import transformer
from rbmt.translation.matching.encoder import MAX_TOKENS

pytestmark = pytest.mark.verified

CLINIC = {
    "I have a headache.": "kepala",
    "My tooth hurts.": "gigi",
    "I have lost my glasses.": "kacamata",
    "I am allergic to penicillin.": "penisilin",
    "The pain is getting worse.": "memburuk",
    "Where is the toilet?": "toilet",
    "I would like to make an appointment.": "janji",
}
REWORDED = {
    "I have a toothache.": "gigi",
    "I have a penicillin allergy.": "penisilin",
    "The pain is worsening.": "memburuk",
    "I want to book an appointment.": "janji",
}
CHANGED = [
    "I have my glasses.",
    "The pain is going away.",
    "I would like to postpone an appointment.",
]


@pytest.fixture(scope="module")
def translator():
    # Without guards, so that whatever is stopped is stopped by entailment.
    book = Phrasebook(CLINIC, CLINIC.values())
    return Translator("verified", precision=0.9, guards=False).fit(book)


@pytest.mark.parametrize(("query", "target"), REWORDED.items())
def test_a_rewording_is_answered(translator, query, target):
    assert translator.translate(query).translation == target


@pytest.mark.parametrize("query", CHANGED)
def test_a_changed_meaning_goes_to_the_person(translator, query):
    assert translator.translate(query).outcome == "ask"


def test_a_dropped_part_goes_to_the_person(translator):
    guarded = copy.copy(translator)
    guarded.guards = True
    assert guarded.translate("I am allergic to penicillin and latex.").outcome == "ask"


def test_entailment_has_a_direction(translator):
    (check,) = translator.proposer.verifier.check(
        [("I have a black dog", "I have a dog")]
    )
    assert check.forward > 0.9 > 0.1 > check.backward == check.mutual


def test_odd_text_gets_no_answer(translator):
    results = translator.translate_many(["", "?!", "\ud800", "a " * 900, "ж" * 3000])
    assert [result.translation for result in results] == 5 * [None]


def test_it_survives_saving_and_pickling(translator, tmp_path):
    translator.save(tmp_path / "model")
    expected = translator.translate_many([*REWORDED, *CHANGED])
    for twin in (
        Translator.load(tmp_path / "model"),
        pickle.loads(pickle.dumps(translator)),
    ):
        assert twin.translate_many([*REWORDED, *CHANGED]) == expected


def test_another_language_is_ranked_and_told_that_entailment_is_off():
    book = Phrasebook(
        ["頭が痛いです。", "トイレはどこですか。"], ["A", "B"], source_lang="ja"
    )
    translator = Translator("verified").fit(book)
    assert translator.plan.models == (transformer.MULTILINGUAL_MODEL,)
    assert "entailment check is off" in translator.notices[0]
    assert translator.translate("お手洗いはどこ？").candidates[0].target == "B"


def test_a_wrong_model_gets_one_line(tmp_path):
    book = Phrasebook(CLINIC, CLINIC.values())
    with pytest.raises(InputError, match="not a usable model"):
        Translator("verified", model=tmp_path).fit(book)
    with pytest.raises(InputError, match="not an entailment model"):
        Translator("verified", entailment="intfloat/e5-small-v2").fit(book)


def test_the_neural_preset_runs_beside_it():
    translator = Translator("neural").fit(Phrasebook(CLINIC, CLINIC.values()))
    assert translator.translate("I have a toothache.").candidates[0].target == "gigi"


@pytest.mark.parametrize("repeats", [1, 12, 40])
def test_skipping_unused_distances_changes_no_inference(repeats):
    wording = "I have lost my glasses, and the pain is getting worse. " * repeats
    query = "My head hurts more and more."
    plain = transformer.load("CrossEncoder", verifier.DEFAULT_MODEL)
    plain.max_seq_length = MAX_TOKENS
    contradiction, entailment, _ = plain.predict(
        [(wording, query)], apply_softmax=True
    )[0]
    checker = verifier.verifier(verifier.DEFAULT_MODEL)
    (check,) = checker.check([(query, wording)])
    assert check.backward == pytest.approx(entailment, abs=1e-4)
    assert check.contradiction >= contradiction - 1e-4
    spans = {getattr(layer, "pos_ebd_size", 0) for layer in checker._model.modules()}
    assert (max(spans) < 40) == (repeats == 1)
