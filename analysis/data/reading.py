"""Reading a data file."""

import io
from pathlib import Path

import numpy as np

from analysis.data.options import ReadOptions
from analysis.data.table import Column, Table
from analysis.work import Work


def read_table(path: Path, options: ReadOptions, work: Work) -> Table:
    return _read(path)


def read_pasted(text: str, options: ReadOptions, work: Work) -> Table:
    return _read(io.StringIO(text), "\t" if "\t" in text else ",")


def _read(path: Path | io.StringIO, separator: str = ",") -> Table:
    import pandas as pd

    columns = []
    for name, cells in pd.read_csv(path, sep=separator, float_precision="round_trip").items():
        if pd.api.types.is_numeric_dtype(cells):
            columns.append(Column(name, "number", cells.to_numpy(float)))
        else:
            codes, levels = pd.factorize(cells, sort=True)
            columns.append(Column(name, "category", np.where(codes < 0, np.nan, codes), tuple(levels)))
    return Table(tuple(columns))
