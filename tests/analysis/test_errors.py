import pytest

from analysis.errors import InputError
from analysis.forward.options import ForwardOptions
from tests.building import design_of

COLUMNS = {"x": [1, -2, 3], "y": [2, 4, 7]}


def test_an_error_carries_its_cause_column_and_rows():
    with pytest.raises(InputError, match="The columns are x and y") as missing:
        design_of(COLUMNS, ["dose"])
    assert (missing.value.cause, missing.value.column) == ("There is no column “dose”.", "dose")
    with pytest.raises(InputError) as negative:
        design_of(COLUMNS, ["x"], weights="x")
    assert (negative.value.column, negative.value.rows) == ("x", (2,))


def test_only_the_terminal_names_flags(cli):
    with pytest.raises(InputError) as refusal:
        ForwardOptions(keep=0)
    assert "--" not in str(refusal.value)
    assert f"{refusal.value} See --keep." in cli.error("monitor", "example:ozone", "--keep", 0)
