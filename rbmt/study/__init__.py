"""Rerunning the thesis: data, experiments, claims and the book."""
