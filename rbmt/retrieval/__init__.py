"""Ranking with graded judgments: section 3.2 of the thesis."""
