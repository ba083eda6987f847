import ast
import sys
from pathlib import Path

import pytest

SOURCE = (Path(__file__).parents[1] / "packaging" / "bootstrap.py").read_text("utf-8")


def test_an_old_python_is_told_which_is_needed(monkeypatch):
    code = compile(ast.parse(SOURCE, feature_version=(3, 6)), "bootstrap.py", "exec")
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"3\.11 or later, but this is 3\.9"):
        patch.setattr(sys, "version_info", (3, 9, 6))
        exec(code, namespace := {})
    assert "run" not in namespace  # an old Python would have failed at its annotations
