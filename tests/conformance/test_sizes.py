import json

import numpy as np
import pandas as pd
import pytest

from analysis.forward.monitor import monitor
from analysis.forward.options import ForwardOptions
from analysis.forward.sizes import summarise
from analysis.selection.space import models_of_size
from analysis.work import Work, final
from tests.building import design_of


def model_of(columns):
    return tuple(column - 1 for column in np.atleast_1d(columns).tolist())


@pytest.mark.parametrize("name", ["default", "paper_figure5"])
def test_candles_agree_with_fsda(reference, name):
    run = json.loads((reference / "fsda/ms_ozone.json").read_text())["runs"][name]
    design = design_of(pd.read_csv(reference / "fsda/data/ozone.csv").to_dict("list"))
    final_steps, last_steps = run["fin_step"]
    compared = 0
    for size in run["sizes"]:
        starts = {
            model_of(columns): np.array(rows) - 1
            for columns, rows in zip(size["evaluated"], size["initial_subsets"], strict=True)
        }
        # FSDA prunes by a threshold that is not its envelope, so follow just the models that it did.
        skip = tuple(";".join(design.texts(m)) for m in models_of_size(design, size["p"]) if m not in starts)
        options = ForwardOptions(sizes=(size["p"],), final_steps=final_steps, skip=skip)
        found = final(monitor(design, options, 1, Work(), starts)).searches[0]
        candles = {candle.model: candle for candle in summarise(found, last_steps).candles}
        expected = {
            model_of(c["columns"]): c for c in run["candles"] if len(model_of(c["columns"])) + 1 == size["p"]
        }
        assert candles.keys() == expected.keys()
        for model in expected.keys() - set(map(model_of, size["tie_sensitive"])):
            ours, theirs = candles[model], expected[model]
            np.testing.assert_allclose(
                [ours.low, ours.high, ours.mean, ours.median, ours.final, *ours.star_values],
                [
                    *map(theirs.get, ("min", "max", "mean", "median", "final")),
                    *(s["cp"] for s in theirs["stars"]),
                ],
                rtol=1e-8,
            )
            trajectory = found.trajectory(found.models.index(model))
            assert ours.star_steps.tolist() == [star["m"] for star in theirs["stars"]]
            assert theirs["last_row"] in trajectory.entered(design.n)
            compared += 1
    assert compared >= len(run["candles"]) - 6
