import pytest


def test_ozone(cli):
    (found,) = cli("monitor", "example:ozone", "--size", 4)["searches"]
    best = found["models"][0]
    assert (found["size"], found["m"]) == (4, list(range(13, 81)))
    assert best["terms"] == ["time", "ibh", "vh"]
    assert best["cp"][-1] == pytest.approx(11.4452988, abs=1e-7)
    assert list(found["envelopes"]) == ["0.025", "0.5", "0.975"]
    assert {len(best[name]) for name in ("cp", "aic", "entered", "left")} == {68}
    assert ["temp", "dpg", "wind"] in found["rejected"]


def test_entering_and_leaving_rows_rebuild_every_subset(cli):
    flags = "--size", 3, "--first-step", 4, "--final-steps", "all", "--exclude-rows", "1-5", "--quantile", 0.9
    (found,) = cli("monitor", "example:ozone", *flags)["searches"]
    assert (len(found["models"]), found["rejected"], list(found["envelopes"])) == (36, [], ["0.9"])
    for model in found["models"]:
        assert model["cp"][0] is None
        subset = set(model["start"])
        for m, entered, left in zip(found["m"], model["entered"], model["left"], strict=True):
            subset = subset.union(entered).difference(left)
            assert len(subset) == m
        assert subset == set(range(6, 81))


def test_text(cli):
    text = cli.text("monitor", "example:ozone", "--size", 4, "--size", 5)
    assert text.startswith("Size 5: followed 126 models of log(O3) from m = 16 to 80")
    assert "80  time, ibh, vh    11.445  row 65" in text
    assert "Note: Size 4: skipped" in text


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--size", "11"], "No model has size 11"),
        (["--final-steps", "2.5"], "See --final-steps"),
        (["--quantile", "1"], "below 1"),
        (["--exclude-rows", "9-80"], "Too few rows"),
    ],
)
def test_refusals(cli, flags, cause):
    assert cause in cli.error("monitor", "example:ozone", *flags)
