import csv
import io
from contextlib import suppress
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from ncs_core.errors import InputError
from ncs_core.examples import example, intro_model
from ncs_core.problem import UNRATED, Criterion, Direction, Table
from ncs_core.tables import (
    read_table,
    replace_cells,
    table_cells,
    table_csv,
    table_xlsx,
    write_table,
)
from ncs_core.tables.scales import checked_levels
from ncs_core.tables.spelling import cleaned, one_line

AWKWARD = [
    *("scale", "max", "min", "ignore", "Rating", "Locked", "Confidence", "Project", "Total", "Model rating", "rating:"),
    *("NA", "-", "007", "1", "2", "1.234", "1,234", "1,5", "-5", "12%", "★", "★★", "low", "high", "<5", "a to b"),
    *("=1+1", "'=1", "@x", "+a", "'", '"', "a;b", "a\nb", "a\tb", "sep=;", "<r>x</r>", "_x0041_", "{=1}", "2024-01-02"),
]
texts = st.sampled_from(AWKWARD) | st.text(max_size=6)
cells = texts.map(lambda text: cleaned([text])[0])
words = texts.map(one_line).filter(bool)
numbers = st.floats(allow_infinity=False) | st.sampled_from([1.234, 980.0, -12.5, np.nan])


@st.composite
def levels(draw):
    with suppress(InputError):
        return checked_levels("", draw(st.lists(words, min_size=2, max_size=4, unique=True)))
    return ("low", "high")


@st.composite
def tables(draw):
    names = draw(st.lists(cells.filter(bool), max_size=4, unique=True))
    name_header, rating_header, *headers = draw(st.lists(words, min_size=3, max_size=6, unique=True))
    size, categories = draw(st.integers(1, len(headers))), draw(levels())

    def column(values):
        return draw(st.lists(values, min_size=len(names), max_size=len(names)))

    criteria, scores = [], []
    for header in headers[:size]:
        if draw(st.booleans()):
            criteria.append(Criterion(header, levels=draw(levels())))
            scores.append(column(st.sampled_from([np.nan, *range(len(criteria[-1].levels))])))
        else:
            unit = draw(st.sampled_from(["", "", "%", "k€", "m2", "t CO2 (net)"]))
            criteria.append(Criterion(header, draw(st.sampled_from(Direction)), unit=unit))
            scores.append(column(numbers))
    category = st.integers(0, len(categories) - 1)
    ends = np.sort(np.array(column(st.just((UNRATED, UNRATED)) | st.tuples(category, category)), int).reshape(-1, 2))
    table = replace(
        Table.of(criteria, np.array(scores).T, categories, names=names),
        lowest=ends[:, 0],
        highest=ends[:, 1],
        locked=np.array(column(st.booleans()), bool) & (ends[:, 0] != UNRATED),
        confidence=np.array(column(st.sampled_from([1.0, 1.0, 0.01, 2.5, 1000.0]))),
        extras={header: tuple(column(cells)) for header in headers[size:]},
        name_header=name_header,
        rating_header=rating_header,
    )
    assume(not {table.rating_label(row) for row in np.flatnonzero(ends[:, 0] < ends[:, 1])} & set(categories))
    return table


@settings(max_examples=80)
@given(tables())
def test_whatever_is_written_reads_back(table):
    assert read_table(io.BytesIO(table_csv(table))) == table
    assert read_table(io.BytesIO(table_xlsx(table))) == table
    assert replace_cells(table, table_cells(table)) == table


@st.composite
def damaged_files(draw):
    """A good table with a few cells replaced, so that most draws get past the header."""
    rows = [
        ["Project", "x", "Fit", "Rating"],
        ["scale", "min", "", ""],
        ["a", "1", "low", "★"],
        ["b", "2.5", "high", "3"],
    ]
    for row, column, text in draw(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), texts), max_size=4)):
        rows[row][column] = text
    return "\n".join(map(draw(st.sampled_from(",;\t")).join, rows)).encode()


@settings(max_examples=250)
@given(st.binary(max_size=60) | damaged_files())
def test_any_input_gives_a_table_that_can_be_saved_or_an_input_error(data):
    try:
        table = read_table(io.BytesIO(data))
    except InputError:
        return
    assert read_table(io.BytesIO(table_csv(table))) == table


def test_text_never_becomes_a_formula():
    table = replace(example("intro"), names=("=1+1", "+A1", "-A1", "@SUM(1)", "{=1}", "http://a.example"))
    rows = list(csv.reader(io.StringIO(table_csv(table).decode("utf-8-sig"))))
    assert [row[0] for row in rows[2:6]] == ["'=1+1", "'+A1", "'-A1", "'@SUM(1)"]
    page = openpyxl.load_workbook(io.BytesIO(table_xlsx(table))).active
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in page["A"][2:]] == [
        (n, "s", None) for n in table.names
    ]
    assert page["B3"].value == 5


def test_the_models_rating_stands_beside_the_committees(tmp_path):
    table = example("intro").with_score("p5", "d", np.nan).with_ratings({"p1": "★", "p2": None})
    rows = list(csv.reader(io.StringIO(table_csv(table, intro_model()).decode("utf-8-sig"))))
    assert [rows[row][-2:] for row in (0, 2, 3, 6)] == [
        *(["Category", "Model rating"], ["★", "★★"], ["", "★"], ["★★★", "★ or better"])
    ]
    for name in ("sorted.csv", "sorted.XLSX"):
        write_table(table, tmp_path / name, intro_model())
        assert read_table(tmp_path / name) == table
    with pytest.raises(InputError, match="must end in"):
        write_table(table, tmp_path / "sorted.pdf")
