"""Rerunning the thesis: data, experiments, claims and the book."""

import warnings

# pooch imports tqdm's notebook widget, which the book does not use.
warnings.filterwarnings("ignore", "IProgress not found")
