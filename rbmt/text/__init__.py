"""Sentences to vectors: sections 1.1 and 4.2 of the thesis."""
