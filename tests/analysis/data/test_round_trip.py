"""Random tables, saved in random dialects, are read back exactly."""

import csv
import datetime
import io
import random
from decimal import Decimal

import pytest

from tests.saving import cells, read

WORDS = ["low", "high", "a, b", "x;y", 'say "so"', "Zoë", "two words", "# 1", "None", "two\nlines"]
NAMES = ["dose", "Höhe", "# of cars", "yield (kg)", "a,b", "temp °C", "x;y", "group", "when"]
DATE_STYLES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%b %d, %Y", "%Y/%m/%d"]


def numbers(generator, rows, mark):
    """Values and their texts. The first shows which mark is which, so the file is not ambiguous."""
    group = generator.choice(["", "", " ", "\xa0", "'", "," if mark == "." else "."])
    minus, percent = generator.choice("-−"), generator.choice(["", "", "%", " %"])
    places = generator.choice([0, 1, 2, 3, 6, 15])
    exact = [Decimal("1234.25")]
    for _ in range(rows - 1):
        size = 10 ** (places + generator.randrange(8))
        exact.append(Decimal(generator.randrange(-size, size)).scaleb(-places))
    marks = str.maketrans({",": group, ".": mark, "-": minus})
    texts = [f"{value:,f}".translate(marks) + percent for value in exact]
    return [float(value.scaleb(-2) if percent else value) for value in exact], texts


def floats(generator, rows, mark):
    values = [generator.gauss(0, 1) * 10.0 ** generator.randrange(-30, 30) for _ in range(rows)]
    return values, [repr(value).replace(".", mark) for value in values]


def dates(generator, rows, _):
    style = generator.choice(DATE_STYLES)
    days = [
        datetime.date(2001, 5, 27) + datetime.timedelta(generator.randrange(9000) * bool(r))
        for r in range(rows)
    ]
    return [day.isoformat() for day in days], [day.strftime(style) for day in days]


def words(generator, rows, _):
    values = generator.choices(generator.sample(WORDS, 3), k=rows)
    return values, list(values)


def random_table(generator):
    rows, mark = generator.choice([3, 8, 30, 120]), generator.choice(".,")
    makers = [numbers, floats, *generator.choices([numbers, floats, dates, words], k=generator.randrange(4))]
    generator.shuffle(makers)
    expected, texts = {}, []
    for name, maker in zip(generator.sample(NAMES, len(makers)), makers, strict=True):
        values, written = maker(generator, rows, mark)
        if texts and generator.random() < 0.5:
            row = generator.randrange(1, rows)
            values[row], written[row] = None, generator.choice(["", "NA", "#N/A", "NaN"])
        expected[name] = values
        texts.append(written)
    return expected, [list(expected), *map(list, zip(*texts, strict=True))]


def random_dialect(generator, rows):
    separator, width = generator.choice(",;\t|"), len(rows[0])
    if generator.random() < 0.3:
        rows.insert(generator.randrange(2, len(rows)), [""] * generator.choice([0, width]))
    if generator.random() < 0.3:
        rows[:0] = [["Field trial"] + [""] * generator.choice([0, width - 1]), *[[]] * generator.randrange(2)]
    if generator.random() < 0.3:
        rows += [[], ["Source: our own survey"]]
    if generator.random() < 0.2:
        rows = [[f" {cell} " for cell in row] for row in rows]
    text = io.StringIO()
    quoting = generator.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\r\n").writerows(rows)
    content = text.getvalue().replace("\r\n", generator.choice(["\n", "\r\n", "\r"]))
    encodings = ["utf-8", "utf-8-sig", "utf-16"] + ["cp1252"] * ("−" not in content)
    return content.encode(generator.choice(encodings))


@pytest.mark.parametrize("first_seed", range(0, 200, 50))
def test_round_trip(first_seed, tmp_path):
    for seed in range(first_seed, first_seed + 50):
        generator = random.Random(seed)
        expected, rows = random_table(generator)
        (path := tmp_path / f"{seed}.csv").write_bytes(random_dialect(generator, rows))
        assert cells(read(path)) == expected, f"seed {seed}"
