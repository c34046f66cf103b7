"""Retrieval-based machine translation, after Mansjur (2011)."""
