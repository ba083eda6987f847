import pytest

from gui.selection import Keys, Selection


@pytest.mark.parametrize("keys", [Keys.ControlModifier, Keys.ShiftModifier])
def test_a_held_key_toggles_models_and_keeps_their_order(application, keys):
    selection = Selection(None)
    selection.set_models([("b",), ("a",)])
    selection.set_models([()], keys)
    selection.set_models([], keys)
    assert selection.models == (("b",), ("a",), ())
    selection.set_models([("a",)], keys)
    assert selection.models == (("b",), ())
    selection.set_models([("b",)])
    assert selection.models == (("b",),)
