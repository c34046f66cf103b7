"""Ranking with graded judgments: section 3.2 of the thesis."""

from rbmt.retrieval.measures import cc, cg, dcg, ndcg, npcc, pcc
from rbmt.retrieval.rankers import JelinekMercerRanker, VectorSpaceRanker
from rbmt.retrieval.training import Judgments, best_single_lambda, train_on_judgments

__all__ = [
    "JelinekMercerRanker",
    "Judgments",
    "VectorSpaceRanker",
    "best_single_lambda",
    "cc",
    "cg",
    "dcg",
    "ndcg",
    "npcc",
    "pcc",
    "train_on_judgments",
]
