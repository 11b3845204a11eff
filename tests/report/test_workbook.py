import io
import shutil
import subprocess
from dataclasses import replace
from math import inf

import numpy as np
import openpyxl
import pytest

from ncs_core.examples import example, intro_model
from ncs_core.model import Model
from ncs_core.problem import ALWAYS, NEVER, Criterion, Direction, Span, Table
from ncs_core.report.workbook import UNREADABLE, workbook
from ncs_core.tables import read_table
from ncs_core.upsets import Ceilings, Roots, Votes

CRITERIA = (
    Criterion("=Gain", unit="%"),
    Criterion("Cost", Direction.MIN),
    Criterion("Fit", levels=("never", "a*", "ab", "3")),
    Criterion("Size", Direction.PEAK),
)
CATEGORIES = ("=no", 'so "so"', "★★★")
PLAIN = (
    (Span(1, inf), Span(-inf, 2), Span(1, inf), Span(1, 3)),
    (Span(2, inf), Span(-inf, 1), Span(3, inf), Span(2, 2)),
)
EXTREME = ((ALWAYS, Span(-inf, 2), ALWAYS, Span(-inf, 2)), (Span(2, inf), NEVER, NEVER, Span(1, 2)))
VETOES = ((ALWAYS, Span(-inf, 2.5), ALWAYS, ALWAYS), (ALWAYS, Span(-inf, 2.5), Span(1, inf), Span(0.5, 2.5)))
MODELS = {
    name: Model(CRITERIA, CATEGORIES, *parts).checked()
    for name, parts in {
        "roots": (PLAIN, (Roots.of(4, [3, 6, 12]), Roots.of(4, [3, 12]))),
        "ceilings": (PLAIN, (Ceilings.of(4, [3, 12]),) * 2),
        "votes": (PLAIN, tuple(Votes(4, (2, 1, 2, 1), needed, ((5, -1), (10, 2))) for needed in (3, 4))),
        "vetoes": (PLAIN, (Votes(4, (1, 1, 1, 1), 2),) * 2, VETOES),
        "extreme": (EXTREME, (Roots.of(4, [3, 9, 12]),) * 2),
        "all-or-nothing": (PLAIN, (Ceilings(4, ()), Roots(4, ()))),
    }.items()
}
TABLE = Table.of(CRITERIA, np.random.default_rng(0).choice([0, 1, 2, 3, 1, 2, np.nan], (80, 4)), CATEGORIES)


def ratings(page):
    return [row[-1] for row in page.iter_rows(min_row=3, values_only=True) if row[-1]]


def expected(model, table):
    return list(map(table.range_label, model.sort(table.scores), model.sort(table.scores, hopeful=True), strict=True))


def find(page, text):
    return next(cell.row for cell in page["A"] if cell.value == text)


@pytest.fixture(scope="module")
def recalculated(tmp_path_factory):
    """Workbooks that LibreOffice has calculated. Saving with openpyxl first drops every stored result."""
    if not (office := shutil.which("soffice")):
        pytest.skip("LibreOffice (soffice) is not installed")
    folder = tmp_path_factory.mktemp("workbooks")
    books = {name: openpyxl.load_workbook(io.BytesIO(workbook(TABLE, model))) for name, model in MODELS.items()}
    for name in ("typed", "changed"):
        books[name] = openpyxl.load_workbook(io.BytesIO(workbook(example("intro"), intro_model())))
    for row, cells in enumerate([["new", 9, 9, 9, 9], [None, 5, 5, 5, None], ["slip", "high", 1, 1, 1]], start=9):
        for column, value in enumerate(cells, start=1):
            books["typed"]["Projects"].cell(row, column, value)
    rule = books["changed"]["Rule"]
    rule.cell(find(rule, "Thresholds for ★★★") + 2, 5, 9)
    for column in (2, 6):
        rule.cell(find(rule, "Sufficient coalition 3"), column, 1)
    books["percent"] = openpyxl.load_workbook(io.BytesIO(workbook(TABLE.take([]), MODELS["roots"])))
    for row, share in ((3, 0.02), (4, 0.005)):  # what typing 2% and 0.5% stores
        for column, value in enumerate([f"new {row}", share, 1, "never", 9], start=1):
            books["percent"]["Projects"].cell(row, column, value)
    for name, book in books.items():
        book.save(folder / f"{name}.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [
        office,
        profile,
        "--headless",
        "--convert-to",
        "xlsx",
        "--outdir",
        folder / "out",
        *folder.glob("*.xlsx"),
    ]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    return {name: folder / "out" / f"{name}.xlsx" for name in books}


def projects(path):
    return openpyxl.load_workbook(path, data_only=True)["Projects"]


@pytest.mark.parametrize("name", MODELS)
def test_the_formulas_sort_as_the_model_does(recalculated, name):
    assert ratings(projects(recalculated[name])) == expected(MODELS[name], TABLE)
    assert read_table(recalculated[name]) == TABLE


def test_next_years_projects_are_sorted(recalculated):
    assert ratings(projects(recalculated["typed"]))[6:] == ["★★★", "★★ or worse", UNREADABLE]


def test_a_typed_percentage_counts_as_it_is_shown(recalculated):
    assert ratings(projects(recalculated["percent"])) == ["★★★", "=no"]


def test_the_ratings_follow_the_rules_cells(recalculated):
    model, table = intro_model(), example("intro")
    profiles = (model.profiles[0], (*model.profiles[1][:3], Span(9, inf)))
    changed = replace(model, profiles=profiles, upsets=(Roots.of(4, [1, 10]),) * 2)
    assert ratings(projects(recalculated["changed"])) == expected(changed, table) != expected(model, table)


def test_it_shows_ratings_and_reads_back_before_any_calculation():
    data = workbook(TABLE, MODELS["votes"])
    assert ratings(projects(io.BytesIO(data))) == expected(MODELS["votes"], TABLE)
    assert read_table(io.BytesIO(data)) == TABLE


def test_a_long_table_keeps_every_rating_and_says_where_formulas_end(monkeypatch):
    monkeypatch.setitem(workbook.__globals__, "_MOST_FORMULAS", 1000)
    book = openpyxl.load_workbook(io.BytesIO(workbook(TABLE, MODELS["roots"])), data_only=True)
    assert ratings(book["Projects"]) == expected(MODELS["roots"], TABLE)
    assert "from row 28" in book["Rule"]["A5"].value
