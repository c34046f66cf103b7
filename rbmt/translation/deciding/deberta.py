"""Spare DeBERTa the distances that short sentences do not have.

In every layer of every run it projects a vector for each of 512 distances between two
tokens. Two short sentences need a tenth of them, and the rest is half of the work.
"""

from functools import partial
from typing import Any


def skip_unused_distances(model: Any) -> None:
    """Its outputs stay the same, but it must then run in one thread at a time."""
    for layer in model.modules():
        if hasattr(layer, "pos_ebd_size"):
            narrow = partial(_narrow, layer.pos_ebd_size)
            layer.register_forward_pre_hook(narrow, with_kwargs=True)


def _narrow(widest: int, layer: Any, args: tuple, named: dict) -> tuple[tuple, dict]:
    """The table's rows are for the distances from -widest up to widest."""
    if args and named.get("rel_embeddings") is not None:
        n_tokens = args[0].shape[1]
        layer.pos_ebd_size = span = min(n_tokens, widest)
        named["rel_embeddings"] = named["rel_embeddings"][widest - span : widest + span]
    return args, named
