import numpy as np
import pytest

from analysis.export.readable import readable_equation
from analysis.fitting.fit import fit_model
from analysis.fitting.options import FitOptions
from analysis.work import Work
from tests.building import design_of


@pytest.mark.parametrize(
    ("name", "shown"),
    [("body mass", "body mass"), ("dose (mg/kg)", "dose (mg/kg)"), ("a-b", "“a-b”"), ("2020", "“2020”")],
)
def test_names_lose_their_backticks_and_never_pass_for_arithmetic(name, shown):
    data = {name: np.arange(1.0, 7), "y": np.array([1.0, 3, 2, 5, 4, 7])}
    design = design_of(data, [f"`{name}`", f"log(`{name}`)"])
    text = readable_equation(
        fit_model(design, design.full_model, FitOptions(), 0, Work(1)), np.array([1.0, 2, -3])
    )
    assert text == f"y = 1 + 2·{shown} − 3·log({shown})"
