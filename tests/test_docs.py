import re
import shlex
from pathlib import Path

import pytest

from gui.help.manual import PAGES, Manual
from main import COMMANDS, main
from tests.driving import action

ROOT = Path(__file__).parents[1]
DOCUMENTS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands_in(document):
    blocks = re.findall(r"```sh\n(.*?)```", document.read_text("utf-8"), re.DOTALL)
    lines = "".join(blocks).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("forwardfit ")]


@pytest.mark.parametrize("document", [d for d in DOCUMENTS if commands_in(d)], ids=lambda path: path.name)
def test_the_commands_shown_run(document, application, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for words in commands_in(document):
        assert main(words) == 0, (words, capsys.readouterr().err)
        assert capsys.readouterr().out.strip()


def test_links_lead_somewhere():
    for document in DOCUMENTS:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", document.read_text("utf-8")):
            assert (document.parent / target).exists(), f"{document.name} links to {target}"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_is_in_the_manual(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    manual = "".join(document.read_text("utf-8") for document in DOCUMENTS)
    flags = re.findall(r"^  (--[a-z-]+)", capsys.readouterr().out, re.MULTILINE)
    assert "--json" in flags
    assert [flag for flag in flags if not re.search(f"{flag}(?![a-z-])", manual)] == []


def test_the_help_menu_shows_the_pages(window):
    action(window, "Tutorial").trigger()
    manual = window.findChild(Manual)
    for row in range(len(PAGES)):
        manual.contents.setCurrentRow(row)
        assert manual.text.toPlainText().startswith(manual.contents.item(row).text())
