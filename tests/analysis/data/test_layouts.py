import pytest

from analysis.data.ambiguity import Ambiguity
from analysis.errors import InputError
from tests.saving import cells, notes, read

ROWS = "Alder,1.5,10\nBirch,2.5,20\nCedar,4,35\nElm,8,45\n"
CLEAN = "site,x,y\n" + ROWS
EXPECTED = {"site": ["Alder", "Birch", "Cedar", "Elm"], "x": [1.5, 2.5, 4, 8], "y": [10, 20, 35, 45]}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN + "\n\n,,\n",
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", ",\n", " \n")),
        *(CLEAN.replace(",", each) for each in (";", "\t", "|", " ", "   ", ", ", " ; ", ",\t", " \t")),
        "sep=;\r\n" + CLEAN.replace(",", ";"),
        "site,x,y,\n" + ROWS,
        "site,x,y\n" + ROWS.replace("\n", ",\n"),
        "".join(f",,{line}\n" for line in CLEAN.splitlines()),
    ],
)
def test_clean_files_need_no_notes(text):
    table = read(text)
    assert (cells(table), table.notes) == (EXPECTED, ())


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Trial 7\n\n" + CLEAN, "“Trial 7”"),
        ("Yields, by site\n" + CLEAN, "above the table"),
        ("Yields, by site, in spring\n" + CLEAN, "above the table"),
        ("Operator,Ann\nRate,100\nDate,2024-01-05\n" + CLEAN, "3 lines above"),
        ("# a, b\n" * 90 + CLEAN, "90 lines above"),
        ("Place,Values,\n" + CLEAN, "above the table"),
        ("Place,Values,Values\n" + CLEAN, "above the table"),
        ("site,x,y\n,mg,kg/ha\n" + ROWS, "units"),
        ("site,x,y\n(name),(in grains),[bushels]\n" + ROWS, "units"),
        ("site,x,y\n-,m,%\n" + ROWS, "units"),
        ("site,x,y\n,furlong,stone\n" + ROWS, "units"),
        (
            "|site|x|y|\n|---|--:|--:|\n" + "".join(f"|{r.replace(',', '|')}|\n" for r in ROWS.split()),
            "units",
        ),
        (CLEAN + "Total,16,110\n", "totals"),
        (CLEAN + "Mean,4,27.5\nSD,2.9,15.5\n", "2 lines of totals"),
        (CLEAN + "\nAverage,4,27.5\n", "totals"),
        (CLEAN + ",16,110\n", "sums"),
        (CLEAN + "Yhteensä,16,110\n", "sums"),
        (CLEAN + "Source: a survey, by post, in 2020, twice", "notes below"),
        (CLEAN + "\nPrinted in spring,,\nExported:,2024-01-05,\n", "2 lines of totals or notes"),
        (CLEAN + "\nOther trial\nplot,u,v\nA,1,2\n", "--header 8"),
        (CLEAN.replace("Birch", "\n,,\nBirch"), "2 empty lines"),
        (CLEAN.replace("Birch", "# checked\nBirch"), "1 comment line"),
        *(
            (
                CLEAN.replace("Birch", f"{mark}Ash,3,99\nBirch"),
                "1 comment line among the rows, beginning with line 3",
            )
            for mark in ("#", "# ", "//")
        ),
        (CLEAN.replace("Alder", "#Ash,3,99\nAlder") + "#Fir,9,99\n", "2 comment lines"),
        ("site,x,y\nWhere are you?,How old is it?,How tall is it?\n" + ROWS, "descriptions"),
        ("site,x,y\nSite,Age in years,Height\n{id:site},{id:QID1},{id:QID2}\n" + ROWS, "descriptions"),
        (CLEAN.replace("Cedar", "site,x,y\nCedar"), "1 repeated header"),
        ("".join(line.replace(",", ",,", 1) + "\n" for line in CLEAN.split()), "1 empty column"),
        (CLEAN.replace("\n", ",,\n").replace("20,,", "20,,ask Ann"), "“ask Ann”"),
        ("```csv\n" + CLEAN + "```\n", "above the table"),
    ],
)
def test_whatever_surrounds_the_table_is_skipped_and_listed(text, note):
    table = read(text)
    assert cells(table) == EXPECTED
    assert note in notes(table)


@pytest.mark.parametrize(
    "row",
    [
        "Max,3,7",
        "Fir,NA,NA",
        "Fir,-,-",
        "Fir,lost,lost",
        "Fir,,3",
        "Fir,,",
        "#5,1,2",
        "# of trees,1,2",
        "% dead,1,2",
        ",3,",
    ],
)
def test_odd_first_and_last_rows_are_rows(row):
    for text in (f"site,x,y\n{row}\n{ROWS}", f"{CLEAN}{row}\n"):
        table = read(text)
        assert (table.names, table.row_count) == (["site", "x", "y"], 5)


def test_a_total_that_is_a_level_stays_and_is_pointed_out():
    table = read("sex,n\nF,1\nM,2\nTotal,3\nF,4\nM,5\nTotal,9\n")
    assert table.row_count == 6
    assert "rows 3 and 6" in notes(table)


def test_a_row_without_values_is_kept_above_a_footer():
    for footer in ("Total,16,110", "\nPrinted in spring", "Source: a survey"):
        assert cells(read(f"{CLEAN}Fir,,\n{footer}\n"))["site"] == [*EXPECTED["site"], "Fir"]


def test_sums_by_chance_are_a_row():
    assert read("x,y\n1,2\n2,4\n3,6\n6,12\n").row_count == 4


@pytest.mark.parametrize(
    "text",
    [
        "site,day,x,y\na,2024-01-01,1,2\nb,2024-01-02,2,4\nc,2024-01-03,3,6\nd,2024-01-04,6,12\n",
        "site,soil,x,y\na,clay,1,2\nb,sand,2,4\nc,clay,3,6\nd,loam,6,12\n",
        "soil,x,y\nclay,1,2\nsand,2,4\nsand,3,6\nclay,6,12\n",
        "site,remark,x\na,,1\nb,,2\nc,,3\nd,,6\n",
        "firm,land,sales\nShell,UK,5\nEngie,France,7\nEni,Italy,3\nTotal,France,9\n",
    ],
)
def test_a_last_row_that_is_described_like_the_others_is_no_total(text):
    assert read(text).row_count == 4


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize("header", ["x,y\n", ""])
@pytest.mark.parametrize("commented", [[0], [2], [5], [1, 2, 4]])
def test_a_row_that_is_commented_out_is_no_row(separator, header, commented):
    rows = [f"{'# ' * (row in commented)}{row}.5,{row}.25\n" for row in range(6)]
    table = read((header + "".join(rows)).replace(",", separator))
    assert table.columns[1].values.tolist() == [row + 0.25 for row in range(6) if row not in commented]


def test_labels_may_all_begin_like_comments():
    assert read("colour,y\n#FF0000,1\n#AB00FF,2\n#000000,4\n").row_count == 3
    assert read("plot,y\n# 1,1\n# 2,2\n# 3,4\n").row_count == 3


SPECTRA = "s1,0.51,0.62,0.33\ns2,0.27,0.91,0.45\ns3,0.08,0.14,0.96\ns4,0.66,0.35,0.71\n"


@pytest.mark.parametrize("names", ["500,520,540", "450,520,630", "4000.6,3998.7,3996.7", "0,1,10"])
def test_a_series_of_numbers_can_be_names(names):
    table = read(f"sample,{names}\n{SPECTRA}")
    assert (table.names, table.row_count) == (["sample", *names.split(",")], 4)


@pytest.mark.parametrize(
    "row", ["s0,0.2,0.3,0.4", "s0,51.3,62.8,99.1", "s0,500,300,400", "blank,0.1,0.2,0.3"]
)
def test_a_first_row_that_is_only_unusual_is_no_header(row):
    assert read(f"{row}\n{SPECTRA}").row_count == 5


@pytest.mark.parametrize(
    ("above", "below", "names"),
    [
        ("plot,May,,June,", ",mass,height,mass,height", "plot,May mass,May height,June mass,June height"),
        (",2023,,2024,", "plot,mass,height,mass,height", "plot,2023 mass,2023 height,2024 mass,2024 height"),
        ("plot,rain,mass,mass,wind", ",,wet,dry,", "plot,rain,mass wet,mass dry,wind"),
        ("plot,rain,mass,,wind", ",,wet,dry,", "plot,rain,mass wet,mass dry,wind"),
        ("Place,Values,,,", "plot,a,b,c,d", "plot,a,b,c,d"),
    ],
)
def test_two_lines_make_the_names_where_one_cannot(above, below, names):
    table = read(f"{above}\n{below}\n1,2.5,3,4,5\n2,6.5,7,8,1\n3,1.5,2,9,4\n")
    assert (table.names, table.row_count) == (names.split(","), 3)


PAGE = """Calibration 12 of the spring balance

Layout:     Plain text
            Results  (lines 20 to 26)
            Data     (lines 31 to 40)

Method:     Weights of 1 to 50 g were hung, in turn,
            from the spring. See the manual, pp. 4-7.

Data:       1 Response
            1 Predictor
            Observed Data

Model:      y = b1 + b2*x + e

            Start       Estimate     Error
  b1 =      1           2.13E+02     1.2E+01
  b2 =      0.5         5.47E-01     1.0E-01

Residual Sum of Squares:      1.16E+03
Degrees of Freedom:           4


"""


@pytest.mark.parametrize("rows", [4, 9, 500])
@pytest.mark.parametrize(
    ("header", "gap"), [("Data:  y    x", "   "), ("y x", " "), ("y,x", ","), ("y\tx", "\t")]
)
def test_a_table_below_a_page_of_text(rows, header, gap):
    text = PAGE + header + "\n" + "".join(f"{row}.5{gap}{2 * row}\n" for row in range(rows))
    expected = {"y": [row + 0.5 for row in range(rows)], "x": [2 * row for row in range(rows)]}
    assert cells(read(text)) == cells(read(text, header=PAGE.count("\n") + 1)) == expected


def test_a_small_table_in_the_page_of_text_is_not_the_data():
    page = PAGE.replace("b1 =      1", "b1").replace("b2 =      0.5", "b2")
    table = read(page + "y u v\n" + "".join(f"{row}.5 {row} 7\n" for row in range(9)))
    assert (table.names, table.row_count) == (["y", "u", "v"], 9)


def test_rows_can_be_kept():
    assert read(CLEAN + "Total,16,110\n", keep_rows=True).row_count == 5


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 2.5\n3 4\n", {"x1": [1, 3], "x2": [2.5, 4]}),
        (
            "% My data\n%\n   1.0e+00  -2.5\t\n % half way\n 3 4 % checked\n5 6;\n",
            {"x1": [1, 3, 5], "x2": [-2.5, 4, 6]},
        ),
        ("# dose yield\n1 2\n3 4\n", {"dose": [1, 3], "yield": [2, 4]}),
        ("1,5 2,5\n3,5 4,25\n", {"x1": [1.5, 3.5], "x2": [2.5, 4.25]}),
        ("1,5;2,5\n3,5;4,25\n", {"x1": [1.5, 3.5], "x2": [2.5, 4.25]}),
        ("1,2,3\n4,5,6\n", {"x1": [1, 4], "x2": [2, 5], "x3": [3, 6]}),
        ("0 1 2\n0.5 3 9\n", {"x1": [0, 0.5], "x2": [1, 3], "x3": [2, 9]}),
        ("x,y\n1,2\n\x1a", {"x": [1], "y": [2]}),
        ("a,1\nb,2\n", {"x1": ["a", "b"], "x2": [1, 2]}),
        ('"x" "y"\n"1" 2.5 "a b"\n"2" 3 "c"\n', {"column_1": [1, 2], "x": [2.5, 3], "y": ["a b", "c"]}),
        ('"y"\n"Alder" 2.5\n"Birch" 3.5\n', {"column_1": ["Alder", "Birch"], "y": [2.5, 3.5]}),
        ('"","y"\n"1",2.5\n"2",3\n', {"column_1": [1, 2], "y": [2.5, 3]}),
        (",0,1\n0,2.5,1.5\n1,3,7\n", {"column_1": [0, 1], "0": [2.5, 3], "1": [1.5, 7]}),
        ("0,1,2\n1.5,2.5,1.5\n1,3,7\n", {"0": [1.5, 1], "1": [2.5, 3], "2": [1.5, 7]}),
        ("land,2019,2020\nA,1,2.5\nB,3,4\n", {"land": ["A", "B"], "2019": [1, 3], "2020": [2.5, 4]}),
        ("2h,24h\n1,2\n3,4\n", {"2h": [1, 3], "24h": [2, 4]}),
        ("#,# of cars,%fat\n1,2,3\n4,5,6\n", {"#": [1, 4], "# of cars": [2, 5], "%fat": [3, 6]}),
        ("x,x,,x_2\n1,2,3.5,4\n", {"x": [1], "x_3": [2], "column_3": [3.5], "x_2": [4]}),
        ("y\n1.5\n2\n", {"y": [1.5, 2]}),
        ("1.5\n2\n", {"x1": [1.5, 2]}),
        ("body weight\n1,5\n2,25\n", {"body weight": [1.5, 2.25]}),
        ("y\n1,5\n2,25\n", {"y": [1.5, 2.25]}),
        ("y\n1,200.5\n950\n", {"y": [1200.5, 950]}),
        ("y\n5 kg\n6 kg\n", {"y": [5, 6]}),
        ("town\nNew York\nLos Angeles\n", {"town": ["New York", "Los Angeles"]}),
        ("t\n2024-01-05 10:00\n2024-01-06 11:00\n", {"t": ["2024-01-05T10:00:00", "2024-01-06T11:00:00"]}),
        ("x,tags\n1,a;b\n2,c;d\n", {"x": [1, 2], "tags": ["a;b", "c;d"]}),
        ("name;y\nLee, A;1,5\nRoe, B;2,5\n", {"name": ["Lee, A", "Roe, B"], "y": [1.5, 2.5]}),
        ("plot no\ty\nPlot 1\t\nPlot 2\t2\n", {"plot no": ["Plot 1", "Plot 2"], "y": [None, 2]}),
        (
            'a,y\n"two\r\nlines, ""quoted""",1\n5" pipe,2\n',
            {"a": ['two\r\nlines, "quoted"', '5" pipe'], "y": [1, 2]},
        ),
        ("x,y,z\n1,2,3\n4,5\n6,7,8\n", {"x": [1, 4, 6], "y": [2, 5, 7], "z": [3, None, 8]}),
        (
            "x,y,remark\n1,2\n4,5,odd\n6,7\n8,9\n",
            {"x": [1, 4, 6, 8], "y": [2, 5, 7, 9], "remark": [None, "odd", None, None]},
        ),
    ],
)
def test_other_shapes_of_file(text, expected):
    assert cells(read(text)) == expected


def test_the_header_can_be_chosen():
    assert cells(read("a,b\n1,2\n\n10,20\n3,4\n", header=4)) == {"10": [3], "20": [4]}
    assert cells(read("a,b\nc,d\n", header=0)) == {"x1": ["a", "c"], "x2": ["b", "d"]}
    with pytest.raises(Ambiguity, match="Line 9 is empty"):
        read(CLEAN, header=9)


def test_one_number_or_two_is_put_to_the_user():
    with pytest.raises(Ambiguity, match="one number or two") as raised:
        read("1,5\n2,25\n3,1\n")
    assert raised.value.flags == ("--separator comma or --separator none",)
    assert cells(read("1,5\n2,25\n3,1\n", separator="none")) == {"x1": [1.5, 2.25, 3.1]}
    assert cells(read("1,5\n2,25\n3,1\n", separator="comma")) == {"x1": [1, 2, 3], "x2": [5, 25, 1]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("2.5", "1,200"), "Line 3 has 4 cells"),
        ("x y z\n1 2 3\n4 6\n7 8 9\n", "Line 3 has 2 cells"),
        (CLEAN.replace("Birch", '"Birch'), "line 3 is never closed"),
        (CLEAN.replace("Birch", '"').replace("Cedar", '"'), "line 3 is not closed until line 4"),
        (CLEAN + "Fir,12", "cut off.*line 6"),
        ("site,x,y\n", "no rows"),
        ("site,x,y\n,,\n", "no rows"),
        (" \n\n", "empty"),
    ],
)
def test_a_misplaced_cell_is_never_read_silently(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_decimal_commas_between_commas_are_refused(tmp_path):
    path = tmp_path / "a.csv"
    for text in ("a,b\n1,5,2,5\n3,5,4,25\n", "a,b,c\n1,1,5,2,5\n1,3,5,4,25\n"):
        path.write_text(text)
        with pytest.raises(Ambiguity, match="decimal commas"):
            read(path)
    assert len(read(path, header=1).columns) == 5


def test_one_long_row_does_not_shift_the_names(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("a,b\n1.5,2\n4,5,6\n7,8\n")
    assert cells(read(path))["a"] == [1.5, 4, 7]
    path.write_text("a,b\n1,2.5\n4,5,6\n7,8\n")
    assert cells(read(path))["a"] == [1, 4, 7]
