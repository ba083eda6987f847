"""What can be checked of the standalone application without building it."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_source_uses_no_part_of_scipy_that_the_build_leaves_out():
    recipe = (ROOT / "packaging" / "forwardfit.spec").read_text("utf-8")
    left_out = set(re.findall(r'"(scipy\.\w+)"', recipe.partition("UNUSED_FILES")[0]))
    sources = (
        path.read_text("utf-8") for name in ("analysis", "gui") for path in (ROOT / name).rglob("*.py")
    )
    used = {name for source in sources for name in re.findall(r"scipy\.\w+", source)}
    assert "scipy.stats" in left_out and "scipy.special" in used
    assert not used & left_out
