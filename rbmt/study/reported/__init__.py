"""Numbers as the thesis reports them (Mansjur 2011). None is our measurement."""

from pathlib import Path

import pandas as pd


def table(name: int | str) -> pd.DataFrame:
    """``table(2)`` reads table-2.csv, ``table("11a")`` table-11a.csv."""
    return pd.read_csv(Path(__file__).with_name(f"table-{name}.csv"), index_col=0)
