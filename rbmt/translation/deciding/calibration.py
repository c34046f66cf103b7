"""Hold wordings and whole targets out of a phrasebook, to see how it fares."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rbmt.translation.deciding.confidence import Model, OwnCases, Truth
from rbmt.translation.deciding.objector import Objector
from rbmt.translation.deciding.proposals import Proposal, Proposer
from rbmt.translation.deciding.repeats import Repeats
from rbmt.translation.errors import MAX_SENTENCE_CHARACTERS
from rbmt.translation.language.sentence import read
from rbmt.translation.matching.contenders import CONTENDERS
from rbmt.translation.matching.entries import Entries, numbered
from rbmt.translation.phrasebook import normalise

FOLDS = 6
TRIALS = 300  # held out to adapt the confidence
ENTAILED_TRIALS = 80  # each of these costs a dozen runs of a model


class Trial(NamedTuple):
    """A proposal whose truth is known. ``number`` counts entries, or trials."""

    proposal: Proposal
    truth: Truth
    number: int


def affordable(proposer: Proposer) -> int:
    """How many rows to hold out when a phrasebook is learned."""
    return ENTAILED_TRIALS if proposer.verifier else TRIALS


def folds(entries: Entries, enough: int) -> list[np.ndarray]:
    """Masks of entries to hold out: about ``enough`` in all, if there are so many.

    A target is held out whole in one fold, and its wordings are dealt among the
    others. Equal sources stay together, and refusals are never held out.
    """
    labels, random = entries.labels, np.random.default_rng(0)
    count = max(FOLDS, 2 * len(labels) // enough)
    whole = (random.permutation(labels.max() + 1) % count)[labels]
    order = np.lexsort((random.random(len(labels)), labels))
    turn = np.argsort(order) % (count - 1)
    dealt = np.where(np.bincount(labels)[labels] > 1, (whole + 1 + turn) % count, whole)
    sources = numbered(normalise(sentence.text) for sentence in entries.sentences)
    translated = labels < len(entries.targets)

    masks: list[np.ndarray] = []
    for fold in range(count):
        held = np.isin(sources, sources[(whole == fold) | (dealt == fold)]) & translated
        if held.any() and (translated & ~held).any():
            masks.append(held)
        if sum(mask.sum() for mask in masks) >= enough:
            break
    return masks


def held_out(proposer: Proposer, enough: int) -> Iterator[Trial]:
    """Propose for each held-out entry. One whose target is gone is a near miss."""
    entries = proposer.entries
    for held in folds(entries, enough):
        rest, chosen = proposer.without(held), np.flatnonzero(held).tolist()
        chosen = chosen[:: math.ceil(len(chosen) / (2 * enough))]
        sentences = [entries.sentences[entry] for entry in chosen]
        queries = proposer.space.read_many([entries.without_slots[e] for e in chosen])
        proposals = rest.rank_queries(sentences, queries, CONTENDERS)
        rest.check(proposals)
        remaining = set(entries.labels[~held].tolist())
        for entry, proposal in zip(chosen, proposals, strict=True):
            label = entries.labels.item(entry)
            truth = truth_of(proposal.first.label == label, label in remaining)
            yield Trial(proposal, truth, entry)


def asked(
    proposer: Proposer,
    repeats: Repeats,
    queries: Sequence[str],
    expected: Sequence[str | None],
) -> list[Trial]:
    """Propose for queries of known translation. A repeated source tells nothing."""
    pairs = [
        (sentence, wanted)
        for query, wanted in zip(queries, expected, strict=True)
        if 0 < len(query.strip()) <= MAX_SENTENCE_CHARACTERS
        and not repeats.find(sentence := read(query, proposer.entries.language))
    ]
    proposals = proposer.rank_many([sentence for sentence, _ in pairs])
    proposer.check(proposals)
    trials: list[Trial] = []
    targets = set(proposer.entries.targets)
    for (sentence, wanted), proposal in zip(pairs, proposals, strict=True):
        found = proposer.fill(sentence, proposal.first).translation
        right = found is not None and found == wanted
        truth = truth_of(right, right or wanted in targets)
        trials.append(Trial(proposal, truth, len(trials)))
    return trials


def unstopped(trials: Sequence[Trial], objector: Objector) -> list[Trial]:
    """The trials that the guards leave to the confidence."""
    return [t for t in trials if not objector.objection(t.proposal, strict=True)]


def truth_of(right: bool, has_target: bool) -> Truth:
    if not has_target:
        return Truth.NEAR_MISS
    return Truth.RIGHT if right else Truth.WRONG


def own_cases(model: Model, trials: Sequence[Trial], trusted: bool = False) -> OwnCases:
    """What the model made of these trials, and how they turned out."""
    scores = np.array([model.scores(trial.proposal.evidence) for trial in trials])
    truth = np.array([trial.truth for trial in trials], int)
    return OwnCases(scores.reshape(-1, len(Truth)), truth, trusted)
