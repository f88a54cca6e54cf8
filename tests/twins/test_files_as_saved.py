"""Workbooks, encodings and tables of replies, as other programs save them."""

import datetime
import tracemalloc
import zipfile

import openpyxl
import pandas
import pytest

from flawline.errors import RefusedInput
from flawline.twins import Twins
from tests.twins.test_own_problems import read

HEADER = ["id", "problem", "answer", "unit", "tolerance"]


def workbook_of(tmp_path, *rows, formats=(), merged=(), cells=()):
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    for row in (HEADER, *rows):
        sheet.append(row)
    for address, number_format in dict(formats).items():
        sheet[address].number_format = number_format
    for address, value in dict(cells).items():
        sheet[address] = value
    for cell_range in merged:
        sheet.merge_cells(cell_range)
    workbook.save(tmp_path / "a.xlsx")
    return tmp_path / "a.xlsx"


def items_of(path):
    return Twins().read_items(path).items


@pytest.mark.parametrize(
    ("stored", "number_format", "unit", "answer"),
    [
        (0.475, "0.0%", "%", 47.5),
        (0.475, "0%", "percent", 47.5),
        (0.475, "0%", None, 0.475),
        (47.5, '0.0"%"', "%", 47.5),
    ],
)
def test_a_percentage_is_read_as_it_is_shown(tmp_path, stored, number_format, unit, answer):
    path = workbook_of(tmp_path, ["a", "?", stored, unit, 0.05], formats={"C2": number_format, "E2": "0%"})
    assert items_of(path)[0].key == {"answers": {"answer": answer}, "tolerances": {"answer": {"relative": 0.05}}}


@pytest.mark.parametrize(
    ("stored", "number_format", "shown"), [(7, "000", "007"), (7, '"Q"00', "Q07"), (1.1, "0.00", "1.10"), (7, "0", "7")]
)
def test_an_id_is_read_as_it_is_shown(tmp_path, stored, number_format, shown):
    assert items_of(workbook_of(tmp_path, [stored, "?", 1], formats={"A2": number_format}))[0].id == shown


def test_a_merged_cell_fills_its_rows_and_no_others(tmp_path):
    path = workbook_of(tmp_path, ["a", "?", 1, "kN"], ["b", "!", 2], ["c", "?!", 3], ["d", "!?", 4], merged=["D2:D4"])
    assert [item.inputs["quantities"][0].get("unit") for item in items_of(path)] == ["kN", "kN", "kN", None]


@pytest.mark.parametrize("saved", [b"<v/>", b"<v>0</v>", b"<v>6</v>"], ids=["openpyxl", "xlsxwriter", "computed"])
def test_a_formula_needs_its_saved_value(tmp_path, saved):
    written, path = workbook_of(tmp_path, ["a", "?", "=2*3"]), tmp_path / "b.xlsx"
    with zipfile.ZipFile(written) as source, zipfile.ZipFile(path, "w") as copy:
        for name in source.namelist():
            copy.writestr(
                name, source.read(name).replace(b"<v></v>", saved).replace(b"<v />", saved).replace(b"<v/>", saved)
            )
    if saved == b"<v>6</v>":
        assert items_of(path)[0].key["answers"] == {"answer": 6}
    else:
        with pytest.raises(RefusedInput, match="row 2: the formula in C2 has no saved value"):
            items_of(path)


@pytest.mark.parametrize("stray", [pytest.param("XFD1", marks=pytest.mark.slow), "XFD7", "XFD20000"])
def test_a_stray_cell_far_away_costs_no_memory(tmp_path, stray):
    path = workbook_of(tmp_path, *([f"q{n}", f"{n}?", n] for n in range(500)), cells={stray: "x"})
    tracemalloc.start()
    items = items_of(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(items) == 500 and peak < 30 * 2**20


@pytest.mark.parametrize(
    ("key", "hint"),
    [("(987.65)", "Write -987.65 or 987.65"), ("3/4", "decimal: 0.75"), ("1 1/2", "decimal: 1.5"), ("($5)", "-5 or 5")],
)
def test_a_key_that_could_mean_two_things_says_how_to_write_it(tmp_path, key, hint):
    with pytest.raises(RefusedInput, match=f"line 2: .* could mean two things.*{hint}"):
        read(tmp_path, f"id,problem,answer\na,?,{key}")


def test_a_key_that_became_a_date(tmp_path):
    with pytest.raises(RefusedInput, match="has made a date"):
        items_of(workbook_of(tmp_path, ["a", "?", datetime.date(2026, 3, 4)]))


@pytest.mark.parametrize(
    ("encoding", "problem"),
    [
        ("cp1253", "Μια δοκός μήκους 2 m φέρει φορτίο 5 kN. Βρείτε την αντίδραση."),
        ("cp1250", "Belka o długości 2 m jest obciążona siłą 5 kN. Znajdź reakcję."),
        ("mac_roman", "Ein Träger der Länge 2 m. Wie groß ist die Kraft?"),
        ("cp1251", "Балка длиной 2 м нагружена силой 5 кН. Найдите реакцию."),
        ("cp1252", "A rod at 20 °C has an area of 5 mm². Find the stress."),
        ("utf-8", "plain text " * 30_000 + "σ"),
    ],
    ids=lambda value: value[:9],
)
def test_text_keeps_its_letters(tmp_path, encoding, problem):
    (item,) = read(tmp_path, f"id,problem,answer\na,{problem},1\n".encode(encoding))
    assert item.inputs["statement"] == problem


def test_every_bad_row_and_ignored_column_is_listed_at_once(tmp_path):
    with pytest.raises(RefusedInput) as refusal:
        read(tmp_path, "id,problem,answer,source\na,?,soon,x\nb,,1,x\nc,!,2,x\nc,?!,3,x\nd,?,1,x,y\ne,??,,x\n")
    *faults, note = str(refusal.value).splitlines()
    assert [fault.partition(", line ")[2][0] for fault in faults] == ["2", "3", "5", "6", "7"]
    assert "not read: 'source'" in note


def test_a_freeze_names_the_columns_that_it_passed_over(workdir):
    workdir.write("a.csv", "id,problem,answer,Source,weight\na,?,1,x,2\n")
    assert "not read: 'Source', 'weight'" in workdir.command("freeze", "twins", "--split", "a", "--from", "a.csv").err


@pytest.mark.parametrize(
    "save",
    [
        lambda frame, path: frame.to_csv(path, index=False, na_rep="NaN"),
        lambda frame, path: frame.to_csv(path, index=False, sep=";", decimal=","),
        lambda frame, path: frame.to_json(path, orient="records"),
        lambda frame, path: path.write_text(str(frame.to_dict("records")).replace("'", '"').replace("nan", "NaN")),
    ],
)
def test_rounds_as_pandas_writes_them(tmp_path, save):
    frame = pandas.DataFrame({"item_id": list("aba"), "text": list("xyz"), "round": [1, None, 2]})
    save(frame, tmp_path / "replies.txt")
    found = Twins().read_replies(tmp_path / "replies.txt").collections
    assert {each.round: list(each.completions) for each in found} == {"1": ["a", "b"], "2": ["a"]}
