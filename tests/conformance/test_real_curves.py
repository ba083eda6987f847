"""Real tables of one number column, read as their owners read them."""

import pytest


def test_puromycin_is_michaelis_menten_by_state(cli, reference):
    found = cli("recommend", reference / "real" / "Puromycin.csv")
    assert (found["curve"], found["outliers"]) == ("michaelis-menten", [])
    assert found["coefficient_names"] == ["Vmax[treated]", "Vmax[untreated]", "Km"]
    assert found["coefficients"] == pytest.approx([208.63, 166.60, 0.05797], rel=1e-3)


def test_dnase_is_logistic_in_the_log_of_the_concentration(cli, reference):
    found = cli("recommend", reference / "real" / "DNase.csv")
    assert (found["curve"], found["outliers"]) == ("dose-response-4", [])


@pytest.mark.parametrize("name", ["cats", "mcycle", "ToothGrowth", "whiteside"])
def test_no_law_is_read_into_a_table_that_has_none(cli, reference, name):
    assert cli("recommend", reference / "real" / f"{name}.csv")["curve"] is None
