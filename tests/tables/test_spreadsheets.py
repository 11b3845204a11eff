import io
import shutil
import subprocess
import zipfile

import openpyxl
import pandas as pd
import pytest
import xlwt

from ncs_core.errors import InputError
from ncs_core.tables import read_table, sheet_names

ROWS = [["Project", "x", "Urgent", "Rating"], ["007", 1.234, True, 2], ["NA", 980, False, 1]]


def xlsx(rows=ROWS, **cells):
    """A cover sheet, then the table. A cell is a value, or a value and its number format."""
    book = openpyxl.Workbook()
    book.active["A1"] = "Read me"
    page = book.create_sheet("R&D")
    for row in rows:
        page.append(row)
    for address, cell in cells.items():
        page[address], page[address].number_format = cell if isinstance(cell, tuple) else (cell, "General")
    book.save(file := io.BytesIO())
    return file


def xls():
    book = xlwt.Workbook()
    page = book.add_sheet("Data")
    for row, cells in enumerate(ROWS):
        for column, cell in enumerate(cells):
            page.write(row + 2, column + 1, cell)
    book.save(file := io.BytesIO())
    return file


def ods():
    pd.DataFrame(ROWS).to_excel(file := io.BytesIO(), engine="odf", header=False, index=False)
    return file


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_each_format(write):
    table = read_table(write())
    assert (table.names, table.scores.tolist(), table.lowest.tolist()) == (
        ("007", "NA"),
        [[1.234, 1], [980, 0]],
        [1, 0],
    )


def test_a_choice_of_sheet():
    file = xlsx()
    assert sheet_names(file) == ["Sheet", "R&D"]
    assert sheet_names(io.StringIO("a,b")) == []
    assert len(read_table(file, sheet="R&D")) == 2
    with pytest.raises(InputError, match="It has Sheet and R&D"):
        read_table(file, sheet="Data")


def test_percentages_are_read_as_they_are_shown():
    table = read_table(xlsx(B2=(0.07, "0%"), B3=(0.01234, "0.0%;[Red]-0.0%")))
    assert (table.scores[:, 0].tolist(), table.criteria[0].unit) == ([7, 1.234], "%")
    assert read_table(xlsx(B2=(7, '0"%"'))).scores[0, 0] == 7


@pytest.mark.parametrize(("cell", "hint"), [("#DIV/0!", "Row 2, x: '#DIV/0!'"), ("=1+1", "Row 2, x")])
def test_errors_and_uncalculated_formulas_are_not_missing_scores(cell, hint):
    with pytest.raises(InputError, match=hint):
        read_table(xlsx(B2=cell))


def test_a_stray_cell_far_away_is_refused_before_the_sheet_is_laid_out():
    with pytest.raises(InputError, match="stray cell"):
        read_table(xlsx(XFD1048576=1))


def test_size_limits(tmp_path):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(51 * 2**20))
    with pytest.raises(InputError, match="unpacks to over the limit of 50 MB"):
        read_table(packed)
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(301 * 2**20)
    with pytest.raises(InputError, match="is over the limit of 300 MB"):
        read_table(tmp_path / "big.csv")


def test_unreadable_files(tmp_path):
    for source in (tmp_path / "absent.csv", tmp_path, io.BytesIO(xlsx().getvalue()[:900])):
        with pytest.raises(InputError):
            read_table(source)


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not on PATH")
@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_percentages_and_errors_as_libreoffice_saves_them(tmp_path, kind):
    book = openpyxl.Workbook()
    for page, jobs in ((book.active, 2), (book.create_sheet("Broken"), "=1/0")):
        for row in (
            [],
            ["Project", "Share", "Reach", "Jobs", "Rating"],
            ["x", 0.125, 0.125, 1, "*"],
            ["y", 0.5, 1, jobs, "**"],
        ):
            page.append(row)
        for cell in ("B3", "B4", "C3", "C4"):
            page[cell].number_format = "0.0%"
    book.save(tmp_path / "table.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", "out", "table.xlsx"],
        cwd=tmp_path,
        check=True,
    )
    path = tmp_path / f"out/table.{kind}"
    assert read_table(path).scores.tolist() == [[12.5, 12.5, 1], [50, 100, 2]]
    with pytest.raises(InputError, match="#DIV/0!"):
        read_table(path, sheet="Broken")
