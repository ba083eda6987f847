"""Every version must open this file. Never write it again: add a file for a new format instead."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from analysis.fitting.least_squares import least_squares
from analysis.project.storage import load_project
from analysis.work import Work
from tests.awkward import design_for

KEPT = Path(__file__).with_name("format-1.ffit")
COEFFICIENTS = {  # by numpy.linalg.lstsq, when the file was written
    "温度": 0.6465349665263674,
    'g[a"b]': 1.5156949638954886,
    "g[<b>x</b>]": 0.8980746069913672,
    "g[=1+1]": 1.1624819495700807,
    "dose[5]": -0.02664145567704186,
    "code": 0.002639602751753678,
    "ratio": -0.22633020890981181,
    "trend^2": 4.456235514616047e-05,
}


def test_it_gives_the_numbers_that_it_gave():
    project = load_project(KEPT, Work())
    design = design_for(project)
    assert design.column_names == list(COEFFICIENTS)
    assert design.rows_dropped.tolist() == [4, 6, 9, 10]
    fit = least_squares(design, design.full_model, Work())
    np.testing.assert_allclose(fit.coefficients, list(COEFFICIENTS.values()), rtol=1e-9)
    assert [project.table.column(name).cell(1) for name in ("day", "site")] == [
        "2020-01-01T12:00:00",
        "site 1",
    ]


def test_every_setting_in_it_is_still_understood():
    with zipfile.ZipFile(KEPT) as archive:
        stored = json.loads(archive.read("project.json"))["settings"]
    understood = json.loads(msgspec.json.encode(replace(load_project(KEPT, Work()), table=None)))
    for name, value in stored.items():
        assert (
            value.items() <= understood[name].items()
            if isinstance(value, dict)
            else value == understood[name]
        )
