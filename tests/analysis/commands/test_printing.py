import errno
import sys
import threading
from types import SimpleNamespace

from analysis.commands.printing import terminal_progress, text_table
from analysis.sheet import Field, Sheet


def test_wide_letters_and_control_characters_stay_aligned():
    sheet = Sheet("", [Field("Name", ["東京", "a\nb\x1b"]), Field("n", [1, 200])])
    assert text_table(sheet).splitlines() == ["Name        n", "東京        1", "a\\nb\\x1b  200"]


def test_endless_work_is_announced_without_a_terminal(monkeypatch):
    written, flushed = [], threading.Event()
    stderr = SimpleNamespace(isatty=lambda: False, write=written.append, flush=flushed.set)
    monkeypatch.setattr(sys, "stderr", stderr)
    with terminal_progress(SimpleNamespace(seconds_left=lambda: 1e8)):
        assert flushed.wait(30)
    assert written[0].startswith("This may take 3 years.")


def test_a_full_disk_is_named(cli, monkeypatch):
    def fill(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(sys, "stdout", SimpleNamespace(buffer=SimpleNamespace(writelines=fill)))
    assert "No space left" in cli.error("inspect", "example:stars")
