"""The classifiers of chapter 2 and section 3.1 of the thesis."""

from rbmt.classifiers.empirical import EmpiricalMixtureClassifier
from rbmt.classifiers.error_cost import ErrorCostClassifier
from rbmt.classifiers.incremental import IncrementalMixtureClassifier
from rbmt.classifiers.margin import MarginClassifier

__all__ = [
    "EmpiricalMixtureClassifier",
    "ErrorCostClassifier",
    "IncrementalMixtureClassifier",
    "MarginClassifier",
]
