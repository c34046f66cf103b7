"""What a notebook's run drew on, for the record at the foot of its page."""

import time
from collections import Counter
from importlib.metadata import version
from typing import Any

PACKAGES = ("rbmt", "numpy", "scipy", "scikit-learn", "cvxpy", "nltk", "matplotlib")

jobs: Counter[str] = Counter()
_started = time.monotonic()
_data: dict[str, bool] = {}
_tracked: dict[str, dict[str, float]] = {}


def used(name: str) -> None:
    """Note that the run read this data set or model."""
    _data[name] = True


def missing(name: str) -> None:
    """Note that the run wanted this data set or model and could not have it."""
    _data.setdefault(name, False)


def track(values: Any, tolerance: float, name: str = "") -> None:
    """Offer labelled results (a dict or Series) to the check for drift."""
    for key, value in values.items():
        parts = key if isinstance(key, tuple) else (key,)
        label = " / ".join(str(part) for part in (name, *parts) if part != "")
        _tracked[label] = {"value": float(value), "tolerance": tolerance}


def record(profile: str, seed: int) -> dict[str, Any]:
    """Everything noted since this module was imported."""
    return {
        "profile": profile,
        "seed": seed,
        "data": sorted(name for name, had in _data.items() if had),
        "missing": sorted(name for name, had in _data.items() if not had),
        "versions": {package: version(package) for package in PACKAGES},
        "seconds": time.monotonic() - _started,
        "jobs": dict(jobs),
        "tracked": _tracked,
    }
