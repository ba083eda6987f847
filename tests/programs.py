"""Running exported code in the programs that it is written for. Each is started once, for all its jobs."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from python_calamine import CalamineWorkbook


def run(folder, program, *arguments):
    if not shutil.which(program):
        give_up = pytest.fail if os.environ.get("FORWARDFIT_ALL_PROGRAMS") else pytest.skip
        give_up(f"{program} is not installed")
    done = subprocess.run(
        [program, *arguments], cwd=folder, capture_output=True, errors="replace", timeout=300
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


_PYTHON = """
import json, runpy, sys
import numpy as np, pandas as pd
for script, data in json.loads(sys.argv[1]):
    predict = runpy.run_path(script)["predict"]
    frame = pd.read_csv(data)
    rows = [np.arange(1, len(frame) + 1)] * (predict.__code__.co_argcount - 1)
    print(json.dumps(np.broadcast_to(predict(frame, *rows), len(frame)).tolist()))
"""


def in_python(folder, jobs):
    """For each code and CSV file, the predictions from what pandas reads."""
    scripts = _saved(folder, ".py", (code for code, _ in jobs))
    pairs = [(script, str(data)) for script, (_, data) in zip(scripts, jobs, strict=True)]
    output = run(folder, sys.executable, "-I", "-c", _PYTHON, json.dumps(pairs))
    return [np.array(json.loads(line)) for line in output.splitlines()]


_R = """
show <- function(values) cat(sprintf("%.17g", values), "\\n")
for (script in commandArgs(TRUE)) {
  source(script, local = found <- new.env())
  show(found$forwardfit(Filter(is.data.frame, as.list(found))[[1]]))
  show(fitted(found$fit))
}
"""


def in_r(folder, codes):
    """For each, the predictions of its function and the fitted values of R's own fit."""
    output = run(folder, "Rscript", "--vanilla", *_saved(folder, ".R", [_R, *codes]))
    lines = [np.array(line.replace("NA", "nan").split(), float) for line in output.splitlines()]
    return list(zip(lines[::2], lines[1::2], strict=True))


def in_libreoffice(folder, jobs):
    """For each formula and CSV file, the results when the formula is filled down beside the file's cells."""
    names = []
    for number, (formula, data) in enumerate(jobs):
        with data.open(encoding="utf-8-sig", newline="") as file:
            header, *rows = csv.reader(file)
        names.append(f"{number}.csv")
        with (folder / names[-1]).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerow([*header, "result"])
            for row, cells in enumerate(rows, 2):
                moved = re.sub(
                    r'("[^"]*")|\b([A-Z]{1,2})2\b', lambda m, row=row: m[1] or f"{m[2]}{row}", formula
                )
                csv.writer(file).writerow([*cells, moved])
    # Commas, quotes, UTF-8, from line 1, British English; dates, times and percentages are recognised.
    reading = "--infilter=CSV:44,34,76,1,,2057,false,true,false,false,false,0,true"
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    run(folder, "soffice", profile, "--headless", reading, "--convert-to", "xlsx", *names)
    books = (CalamineWorkbook.from_path((folder / name).with_suffix(".xlsx")) for name in names)
    sheets = (book.get_sheet_by_index(0, load_merged_cells=False).to_python() for book in books)
    return [np.array([np.nan if row[-1] == "" else row[-1] for row in rows[1:]]) for rows in sheets]


def in_pdflatex(folder, blocks):
    """The log. A letter that the fonts lack is an error."""
    text = "\n".join(
        [r"\documentclass{article}\usepackage{amsmath}\tracinglostchars=3\begin{document}", *blocks]
    )
    (name,) = _saved(folder, ".tex", [text + "\n" + r"\end{document}"])
    return run(folder, "pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", name)


def _saved(folder, suffix, texts):
    names = []
    for number, text in enumerate(texts):
        names.append(f"code{number}{suffix}")
        (folder / names[-1]).write_text(text, "utf-8")
    return names
