"""Blocks are made small here, so that a few thousand rows take the way of a million."""

import random

import pytest

from analysis import limits
from analysis.data import delimited
from analysis.data.options import ReadOptions
from analysis.data.plain_blocks import PlainBlocks
from analysis.data.reading import read_pasted
from analysis.errors import Cancelled, InputError
from analysis.work import Work
from tests.saving import cells, read

ROWS = 2500


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK", 5000)


def lines_of(separator, mark):
    generator = random.Random(3)
    rows = [
        (
            str(row),
            generator.choice(["low", "high"]),
            repr(generator.gauss(0, 1e3)),
            f"{generator.random():.3f}",
        )
        for row in range(ROWS)
    ]
    return [separator.join(row).replace(".", mark) for row in [("n", "g", "x", "y"), *rows]]


def outcome(text):
    try:
        table = read(text)
    except InputError as error:
        return str(error)
    return cells(table), table.notes


def outcome_without_pandas(text, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK", 10**9)
    monkeypatch.setattr(delimited, "HEAD_LINES", 10**9)
    return outcome(text)


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), ("\t", "."), (" ", ".")])
def test_plain_blocks_are_read_by_pandas_and_exactly(separator, mark, monkeypatch):
    results, original = [], PlainBlocks.read
    monkeypatch.setattr(PlainBlocks, "read", lambda *given: results.append(original(*given)) or results[-1])
    lines = lines_of(separator, mark)
    table = read("\n".join(lines))
    assert len(results) > 2
    assert all(results)
    assert cells(table)["x"] == [float(line.split(separator)[2].replace(",", ".")) for line in lines[1:]]


@pytest.mark.parametrize(
    "odd",
    [
        *("7|low|oops|1", "7|low|inf|1", "7|low|TRUE|1", "7|NA|NA|", "7|low|1", "7|low|1|2|3", "7|low|5%|1"),
        *("1.000|low|1|1", "1,000|low|1|1", "7|low|2.5|1", "7|low|2,5|1", "99999999999999999999|low|1|1"),
        *("", "|||", "# remark", "n|g|x|y", "\np|q|r|s", '7|"lo\nw"|1|1', '7|"low|1|1', "7|low\0|1\0|1"),
        *('7|"a|b"|1', "# 7|low|1|1", "//7|low|1|1"),
    ],
)
@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ",")])
def test_a_late_oddity_is_handled_like_an_early_one(odd, separator, mark, monkeypatch):
    lines = lines_of(separator, mark)
    lines[1700] = odd.replace("|", separator)
    text = "\n".join([*lines, f"Total{separator}{separator}1{separator}2\n"])
    assert outcome(text) == outcome_without_pandas(text, monkeypatch)


@pytest.mark.parametrize(
    ("early", "late"), [("1.200", "1.200,5"), ("7", "1.200"), ("07", "word"), ("2.5", "2,5"), ("7", "7 kg")]
)
@pytest.mark.parametrize("separator", [";", "\t"])
def test_late_rows_can_overturn_the_early_ones(early, late, separator, monkeypatch):
    text = "\n".join(
        [f"n{separator}x", *(f"{r}{separator}{early if r < 1500 else late}" for r in range(4000))]
    )
    assert outcome(text) == outcome_without_pandas(text, monkeypatch)


def test_one_late_date_settles_the_order_of_all():
    table = read("\n".join(["d,y", *["01/02/2024,1.5"] * ROWS, "01/13/2024,2"]))
    assert table.column("d").cell(0) == "2024-01-02"


def test_cells_that_span_lines_may_span_blocks():
    table = read("a,y\n" + "".join(f'"one\ntwo\nthree, {row}",{row}\n' for row in range(ROWS)))
    assert cells(table) == {"a": [f"one\ntwo\nthree, {row}" for row in range(ROWS)], "y": list(range(ROWS))}


class Watched(Work):
    def __init__(self, stop_at=2.0):
        super().__init__()
        self.fractions, self._stop_at = [], stop_at

    def report(self, done, total):
        self.fractions.append(done / total)
        if done / total >= self._stop_at:
            self.cancel()
        super().report(done, total)


def test_reading_reports_progress_and_can_be_cancelled():
    text, work = "\n".join(lines_of(",", ".")), Watched()
    read_pasted(text, ReadOptions(), work)
    assert work.fractions == sorted(work.fractions)
    assert work.fractions[0] < 0.5 < work.fractions[-1] == pytest.approx(1)
    with pytest.raises(Cancelled):
        read_pasted(text, ReadOptions(), work := Watched(stop_at=0))
    assert len(work.fractions) == 1


@pytest.mark.parametrize(("limit", "most"), [("ROWS", ROWS), ("CELLS", 4 * ROWS), ("COLUMNS", 4)])
def test_limits_are_exact(limit, most, monkeypatch):
    text = "\n".join(lines_of(",", "."))
    monkeypatch.setattr(limits, limit, most)
    assert read(text).row_count == ROWS
    monkeypatch.setattr(limits, limit, most - 1)
    with pytest.raises(InputError, match=f"{limit.lower()}.*the limit is {most - 1:,}"):
        read(text)


def test_a_file_that_is_far_too_long_is_refused_before_it_is_read(monkeypatch):
    monkeypatch.setattr(limits, "ROWS", ROWS // 2)
    with pytest.raises(InputError, match="the limit is"):
        read_pasted("\n".join(lines_of(",", ".")), ReadOptions(), work := Watched())
    assert not work.fractions
