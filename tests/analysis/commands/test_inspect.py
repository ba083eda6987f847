import pytest


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "Trial\nid;when;g;y\n1;01/02/2024;a;0,5\n2;01/03/2024;a;x\n3;;b;2\n4;;b;3\n"
    )
    return path


def test_json(cli, path):
    answer = cli("inspect", path, "--date-order", "dmy", "--values")
    assert answer["rows"] == 4
    assert [
        (c["name"], c["kind"], c["missing"], c["identifier"], c["values"]) for c in answer["columns"]
    ] == [
        ("id", "number", 0, True, [1, 2, 3, 4]),
        ("when", "date", 2, False, ["2024-02-01", "2024-03-01", None, None]),
        ("g", "category", 0, False, ["a", "a", "b", "b"]),
        ("y", "number", 1, False, [0.5, None, 2, 3]),
    ]
    assert "values" not in cli("inspect", path, "--date-order", "dmy")["columns"][0]


def test_text(cli, path):
    text = cli.text("inspect", path, "--date-order", "mdy", "--values")
    for part in ("4 rows, 4 columns", "2 levels: a and b", "2024-01-03", "Note: Skipped 1 line above"):
        assert part in text


def test_an_ambiguity_names_its_flag(cli, path):
    assert "--date-order dmy" in cli.error("inspect", path)
    assert "a line number or none" in cli.error("inspect", path, "--header", "top")
