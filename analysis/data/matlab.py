"""Reading the matrices of a MATLAB .mat file."""

import contextlib
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.io.matlab import MatReadError, loadmat, whosmat

from analysis.data.ambiguity import named_part
from analysis.data.grid import refuse_size
from analysis.data.names import distinct_names, identifies
from analysis.data.notes import Notes, quoted
from analysis.data.options import ReadOptions
from analysis.data.table import Column, Table
from analysis.errors import InputError
from analysis.wording import listing
from analysis.work import Work

_NUMERIC = ("double", "single", "logical", "sparse", "int", "uint")


def read_matlab(path: Path, options: ReadOptions, work: Work) -> Table:
    """Left to us, the largest matrix is joined with those that have as many rows, as X is with y."""
    sizes, notes = matrix_sizes(path), Notes()
    if options.sheet is None:
        rows = max(sizes.values(), key=lambda size: size[0] * size[1])[0]
        chosen = sorted((name for name in sizes if sizes[name][0] == rows), key=lambda name: name in "yY")
    else:
        chosen = [named_part(options.sheet, list(sizes), "matrix")]
    refuse_size(sizes[chosen[0]][0], sum(sizes[name][1] for name in chosen))
    if len(sizes) > 1:
        others = [quoted(name) for name in sizes if name not in chosen]
        rest = f" The file also has {listing(others)}" if others else " Each can be read alone"
        notes.add(f"Read {listing(map(quoted, chosen))}.{rest} (see --sheet).")
    headings, values = [], []
    for name in chosen:
        matrix = _matrix(path, name).reshape(sizes[name])
        for position in range(matrix.shape[1]):
            headings.append(name if matrix.shape[1] == 1 else f"{name}{position + 1}")
            values.append(matrix[:, position].astype(np.float64))
            work.report(len(values), sum(sizes[each][1] for each in chosen))
    columns = []
    for name, numbers in zip(distinct_names(headings, notes), values, strict=True):
        if (infinite := np.isinf(numbers)).any():
            notes.about_column(name, "Read the infinite values in {} as missing.")
        numbers[infinite | np.isin(numbers, options.missing_numbers)] = np.nan
        column = Column(name, "number", numbers)
        columns.append(replace(column, identifier=identifies(column, name, headings)))
    return Table(tuple(columns), notes.written())


def matrix_sizes(path: Path) -> dict[str, tuple[int, int]]:
    """Rows and columns, by name. A row vector counts as a column."""
    with _explained():
        variables = whosmat(path, appendmat=False)
    sizes = {
        name: (shape[1], 1) if shape[0] == 1 else shape
        for name, shape, sort in variables
        if sort.startswith(_NUMERIC) and len(shape) == 2 and all(shape) and not name.startswith("__")
    }
    if not sizes:
        raise InputError("It holds no matrix of numbers. Save a table, struct or cell array with writetable.")
    return sizes


def _matrix(path: Path, name: str) -> np.ndarray:
    with _explained():
        matrix = loadmat(path, appendmat=False, variable_names=[name])[name]
    if np.iscomplexobj(matrix):
        raise InputError(f"{quoted(name)} holds complex numbers. Save their real and imaginary parts apart.")
    return np.asarray(matrix.toarray() if hasattr(matrix, "toarray") else matrix)


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except NotImplementedError:
        raise InputError("It is in MATLAB's 7.3 format. Save it again with save(name, '-v7').") from None
    except (MatReadError, ValueError, TypeError, IndexError, KeyError, OSError, zlib.error):
        raise InputError(
            "It is damaged or cut off, or holds MATLAB objects. Save plain matrices, or use writetable."
        ) from None
