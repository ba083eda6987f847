import errno
import json
import os
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from analysis import limits
from analysis.data.options import ReadOptions
from analysis.errors import InputError
from analysis.project.opening import open_source
from analysis.project.storage import load_project, save_project
from analysis.work import Work
from tests.awkward import assert_same_project, awkward_columns, awkward_project
from tests.building import write_csv

ROOT = Path(__file__).parents[3]
DYING_WHILE_SAVING = """
import os, sys
from pathlib import Path
import numpy as np
from analysis.project.storage import save_project
from tests.building import project_of

path, fatal_call, calls_left = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])
old, new = (project_of({"x": np.full(200_000, k), "y": np.arange(200_000) + k}) for k in (1, 2))
save_project(old, path)

def watch(frame, event, function):
    global calls_left
    if event == "c_return" and function.__name__ == fatal_call and not isinstance(function.__self__, str):
        calls_left -= 1
        if not calls_left:
            os._exit(9)  # like a kill: nothing is flushed or cleaned up

sys.setprofile(watch)
save_project(new, path)
"""


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "work.ffit"
    save_project(awkward_project(), path)
    return path


def rewrite(path, change=lambda document: None, values=lambda content: content):
    with zipfile.ZipFile(path) as archive:
        document, content = json.loads(archive.read("project.json")), archive.read("values.f64")
    change(document)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("project.json", json.dumps(document))
        archive.writestr("values.f64", values(content))


def refusal(path):
    with pytest.raises(InputError) as caught:
        load_project(path, Work())
    assert path.name in str(caught.value)
    return str(caught.value)


def test_the_file_is_json_and_numbers_with_no_path(tmp_path):
    data = write_csv(tmp_path / "trial.csv", {"x": [1, 2, 3], "y": [2.5, 4, 7]})
    save_project(open_source(str(data), ReadOptions(), Work()), tmp_path / "p.ffit")
    with zipfile.ZipFile(tmp_path / "p.ffit") as archive:
        assert archive.namelist() == ["project.json", "values.f64"]
        text = archive.read("project.json").decode()
        assert np.frombuffer(archive.read("values.f64"), "<f8").tolist() == [1, 2, 3, 2.5, 4, 7]
    assert json.loads(text)["settings"]["name"] == "trial.csv"
    assert tmp_path.name not in text


def test_numpy_scalars_are_saved_as_plain_values(saved):
    save_project(replace(awkward_project(), seed=np.int64(7), name=np.str_("a.csv")), saved)
    assert load_project(saved, Work()).seed == 7


def test_saving_twice_gives_the_same_bytes(saved):
    before = saved.read_bytes()
    save_project(load_project(saved, Work()), saved)
    assert saved.read_bytes() == before


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda d: d.update(format=2, version="7.0", table=None), "newer ForwardFit (7.0)"),
        (lambda d: d["settings"]["model"].update(offset="x"), "with the setting “offset”"),
        (lambda d: d["settings"]["model"]["terms"][0].update(lag=1), "with the setting “lag”"),
        (lambda d: d["settings"].update(seed=-1), "Seed must be"),
        (lambda d: d["settings"].update(seed="one"), "damaged (Expected `int`"),
        (lambda d: d["settings"].pop("name"), "no name"),
        (lambda d: d["settings"].update(edits=[{"type": "Run", "column": "x"}]), "damaged"),
        (lambda d: d["table"].update(rows=41), "should have 246 numbers, but has 240"),
        (lambda d: d["table"].update(rows=limits.ROWS + 1), "the limit is 2,000,000"),
        (lambda d: d["table"].update(columns=[]), "damaged"),
        (lambda d: d["table"]["columns"][0].update(name="温度"), "same name"),
        (lambda d: d["table"]["columns"][4]["levels"].pop(), "do not match its levels"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_with_the_reason(saved, change, reason):
    rewrite(saved, change)
    assert reason in refusal(saved)


def test_a_setting_that_an_older_file_lacks_takes_its_default(saved):
    rewrite(saved, lambda d: (d["settings"].pop("style"), d["settings"]["model"].pop("hierarchy")))
    assert_same_project(load_project(saved, Work()), awkward_project())


def test_a_file_too_large_once_unpacked_is_refused(saved, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    assert "once unpacked; the limit is 1,000" in refusal(saved)


def test_missing_and_foreign_files_are_refused(tmp_path):
    path = tmp_path / "other.ffit"
    assert "No such file" in refusal(path)
    path.write_text("x,y\n1,2\n")
    assert "no ForwardFit project" in refusal(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("notes.txt", "hello")
    assert "no ForwardFit project" in refusal(path)


def test_damage_anywhere_is_refused_or_harmless(saved):
    whole, original = saved.read_bytes(), awkward_project()
    for end in range(0, len(whole), 97):
        saved.write_bytes(whole[:end])
        refusal(saved)
    for place in [*range(0, len(whole), 11), *range(len(whole) - 150, len(whole))]:
        saved.write_bytes(whole[:place] + bytes([whole[place] ^ 0x0D]) + whole[place + 1 :])
        try:
            opened = load_project(saved, Work())
        except InputError:
            continue
        assert_same_project(opened, original)


def test_a_full_disk_leaves_the_old_file_whole(saved, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        save_project(replace(awkward_project(), seed=2), saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


@pytest.mark.parametrize(
    ("call", "times", "version"), [("write", 1, 1), ("write", 8, 1), ("fsync", 1, 1), ("replace", 1, 2)]
)
def test_a_kill_at_any_moment_leaves_the_old_or_the_new_file(tmp_path, call, times, version):
    path = tmp_path / "work.ffit"
    command = [sys.executable, "-c", DYING_WHILE_SAVING, path, call, str(times)]
    assert subprocess.run(command, cwd=ROOT).returncode == 9
    x, y = (column.values for column in load_project(path, Work()).table.columns)
    assert (x == version).all() and (y == np.arange(200_000) + version).all()
    assert len(list(tmp_path.glob("*.tmp"))) == (version == 1)


@pytest.mark.skipif(sys.platform == "win32", reason="links and modes are POSIX's")
def test_saving_keeps_a_link_and_the_permissions(saved):
    link = saved.with_name("link.ffit")
    link.symlink_to(saved)
    saved.chmod(0o600)
    save_project(replace(awkward_project(), seed=2), link)
    assert link.is_symlink() and saved.stat().st_mode & 0o777 == 0o600
    assert load_project(saved, Work()).seed == 2


def test_save_never_replaces_the_data_file(cli, tmp_path):
    data = write_csv(tmp_path / "data.csv", {"x": [1, 2, 3, 4], "y": [2, 4, 7, 8]})
    before = data.read_bytes()
    assert "must end in .ffit" in cli.error("inspect", data, "--save", data)
    assert data.read_bytes() == before


def test_a_command_repeats_from_the_project_alone(cli, tmp_path):
    columns = dict(zip("abcdgy", awkward_columns().values(), strict=True)) | {"g": list("uv" * 20)}
    data, path = write_csv(tmp_path / "data.csv", columns), tmp_path / "p.ffit"
    first = cli("fit", data, "--term", "a^2", "--term", "g", "--exclude-rows", "3-5", "--save", path)
    data.unlink()
    assert cli("fit", path) | {"seconds": 0} == first | {"seconds": 0}
    assert "already read" in cli.error("fit", path, "--separator", "tab")
