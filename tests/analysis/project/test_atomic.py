import pytest

from analysis.data.options import ReadOptions
from analysis.errors import InputError
from analysis.fitting.covariance import read_covariance
from analysis.project.atomic import write_bytes
from analysis.project.opening import open_source
from analysis.work import Work
from main import main

DATA = b"x,y\n1,2\n2,5\n3,5\n4,9\n5,9\n"


def test_no_name_of_a_data_file_can_be_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "a.csv").write_bytes(DATA)
    (link := tmp_path / "link.csv").symlink_to(path)
    (folder := tmp_path / "results").mkdir()
    open_source("a.csv", ReadOptions(), Work())
    monkeypatch.chdir(folder)
    for name in (path, link, folder / ".." / "a.csv"):
        with pytest.raises(InputError, match="would replace your data"):
            write_bytes(name, b"results")
    assert path.read_bytes() == DATA
    for content in (b"first", b"second"):
        write_bytes(folder / "a.csv", content)
    assert (folder / "a.csv").read_bytes() == b"second"


def test_a_covariance_matrix_is_data(tmp_path):
    (path := tmp_path / "v.csv").write_text("2.5,0.5\n0.5,2.5\n")
    read_covariance(path, Work())
    with pytest.raises(InputError, match="would replace your data"):
        write_bytes(path, b"results")


def test_a_report_does_not_replace_its_data(tmp_path, capsys, qapp):
    (path := tmp_path / "a.html").write_bytes(DATA)
    assert main(["report", str(path), "--output", str(path)]) == 2
    assert "would replace your data" in capsys.readouterr().err
    assert path.read_bytes() == DATA
