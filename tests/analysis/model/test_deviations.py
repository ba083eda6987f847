import pytest

from tests.building import project_of, write_csv

DOSE, MEAN, SD = [1, 2, 3, 4, 5, 6], [2.1, 3.9, 6.2, 7.8, 10.4, 11.7], [0.1, 0.2, 0.2, 0.3, 0.5, 0.4]


@pytest.mark.parametrize("name", ["sd", "SD (mg)", "rate_sem", "Std. dev.", "SE"])
@pytest.mark.parametrize("counts", [{}, {"n": [3, 3, 3, 4, 3, 3]}])
def test_deviations_beside_a_mean_become_its_weights(name, counts):
    spec = project_of({"dose": DOSE, "rate": MEAN, name: SD} | counts).model
    assert (spec.response, spec.weights, spec.weight_kind) == ("rate", name, "sd")
    assert [term.text for term in spec.terms] == ["dose"]


@pytest.mark.parametrize("name", ["Se", "sex", "used", "sigma"])
def test_other_names_are_ordinary_columns(name):
    spec = project_of({"dose": DOSE, "rate": MEAN, name: SD}).model
    assert (spec.response, spec.weights) == (name, None)


def test_a_deviation_of_zero_costs_no_row_and_explains_nothing():
    spec = project_of({"dose": DOSE, "rate": MEAN, "sd": [0, *SD[1:]]}).model
    assert (spec.response, spec.weights, len(spec.terms)) == ("rate", None, 1)


def test_the_weighting_is_said(cli, tmp_path):
    path = write_csv(tmp_path / "d.csv", {"dose": DOSE, "rate": MEAN, "sd": SD})
    for command in ("recommend", "fit", "rank"):
        assert any("standard deviation of each row" in note for note in cli(command, path)["notes"])


def test_the_old_response_becomes_a_predictor_with_the_flag_as_in_the_window(cli):
    assert list(cli("rank", "example:stars", "--response", "log_temperature")["term_weights"]) == [
        "log_light"
    ]
