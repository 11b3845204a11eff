"""Files as people make them. The ratings in tests/faults are invented and model-labelled."""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import ncs_core as ncs
from ncs_core.tables import read_sheet, read_table, scale_of

FAULTS = Path(__file__).parents[1] / "faults"
CLEAN = read_table(FAULTS / "clean.csv")
HEADER, *ROWS = (FAULTS / "clean.csv").read_text("utf-8").splitlines()


def read(*lines, **options):
    return read_table(io.StringIO("\n".join(lines)), **options)


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("weights-row", "Weight"),
        ("totals-and-sections", "Health"),
        ("transposed", "column"),
        ("category-is-a-theme", "Category"),
    ],
)
def test_read_as_clean_with_a_note(name, note, caplog):
    assert replace(read_table(FAULTS / f"{name}.csv"), extras={}, rating_header="Rating") == CLEAN
    assert note in caplog.text


@pytest.mark.parametrize(
    "lines",
    [
        [HEADER, *ROWS, "Weights (%),30,50,20,"],
        [HEADER, "Weight,3,5,2,", "Goal,Lower is better,↑,cost,-", *ROWS],
        [HEADER, *ROWS[:3], "Subtotal,1360,18,54,", *ROWS[3:], "Subtotal,1660,16,59,", "Grand total,3020,34,113,"],
        [HEADER, *ROWS, "Average,503.3,5.7,18.8,", "Max,900,8,30,"],
        [HEADER, *ROWS, ",3020,34,113,"],
        [HEADER, *ROWS, "All projects,3020,,,", "", "Budget available,2000,,,"],
        [HEADER, "Total,3020,34,113,", *ROWS],
        [HEADER, "Weight,3,5,2,", "Part A", "Culture", *ROWS],
        [HEADER, "scale,min,max,min,★ < ★★ < ★★★", *ROWS, "Total,3020,34,113,"],
        [HEADER, *(row.replace("900", "900.-") for row in ROWS)],
        [HEADER, *ROWS, "TOTAL,2900,,,"],
        [HEADER, *ROWS[:2], "", "Second round", *ROWS[2:]],
        [HEADER, ROWS[0].replace("12", "12 months").replace("420", "420 k€"), *ROWS[1:]],
        [line.replace(",", "   ") for line in (HEADER, *ROWS)],
        ['Project "Cost (k€)" Impact "Duration (months)" Rating ', *(row.replace(",", " ") for row in ROWS)],
    ],
)
def test_more_that_reads_as_clean(lines):
    assert read(*lines) == CLEAN


def test_what_only_looks_like_clutter_stays():
    table = read(
        HEADER, *ROWS[:3], "New pier,,,,", "Total renovation,300,5,10,", "Max Planck lab,900,8,30,★", *ROWS[3:]
    )
    assert len(table) == 9
    assert read("Project,Cost,Rating", "Night buses,400,2", "Tram study,5,1").names == ("Night buses", "Tram study")
    assert read("Project a b Rating", "x 1,5 2,5 2", "y 0,5 1,5 1").scores.tolist() == [[1.5, 2.5], [0.5, 1.5]]
    assert len(read("Project,2020,2021,Rating", "a,1,2,★").criteria) == 2


@pytest.mark.parametrize(
    ("name", "quoted"),
    [
        ("typo.csv", ["9OO"]),
        ("odd-unit.csv", ["2 cells", "2 years", "150000 €"]),
        ("one-is-best.csv", ["Priority: Is 1 the best?", "3 < 2 < 1"]),
        ("no-header.tsv", ["header is missing"]),
        ("short-rows.csv", ["6 headers stand over 3 cells"]),
        ("prefixed-xml.xlsx", ["#DIV/0!"]),
    ],
)
def test_refused_with_its_cause(name, quoted):
    with pytest.raises(ncs.InputError) as caught:
        read_table(FAULTS / name)
    assert all(part in str(caught.value) for part in quoted)


@pytest.mark.parametrize("scale", ["min", "3 < 2 < 1", "rating: 3 < 2 < 1"])
def test_one_may_be_the_best(scale):
    table = read_table(FAULTS / "one-is-best.csv", scales={"Priority": scale})
    assert (table.categories, table.lowest.tolist()) == (("3", "2", "1"), CLEAN.lowest.tolist())


def test_totals_and_ranks_are_kept_as_text():
    assert list(read_table(FAULTS / "derived-columns.csv").extras) == ["Total", "Rank"]
    rows = [
        f"p{i},{a},{b},{0.7 * a + 0.3 * b:.1f},{a * b},★"
        for i, (a, b) in enumerate(zip(range(8), [3, 1, 4, 1, 5, 9, 2, 6], strict=True))
    ]
    assert list(read("Project,a,b,Weighted score,Total cost,Rating", *rows).extras) == ["Weighted score"]


def test_typed_scales_order_themselves():
    table = read_table(FAULTS / "typed-scales.csv")
    assert table.scores.T.tolist() == [[3, 0, 2, 1, 0], [4, 0, 3, 2, 1], [50, 165, 90, 65, 190]]
    assert [*map(table.rating_label, range(5))] == ["4.5", "1.5", "3", "", ""]
    assert scale_of(read("Project,x,Rating", "a,1 = excellent,★★", "b,4 = poor,★"), "x") == "4 = poor < 1 = excellent"


def test_a_legacy_encoding_is_said_and_can_be_named():
    assert "cp1252" in read_sheet(FAULTS / "windows-1250.csv").notes[0]
    assert read_table(FAULTS / "windows-1250.csv", encoding="cp1250").names[0] == "Żłobek"
    with pytest.raises(ncs.InputError, match="not an encoding"):
        read_table(FAULTS / "windows-1250.csv", encoding="polish")


def test_spilled_percentages():
    assert read_table(FAULTS / "spilled-percent.xlsx").scores[:, 0].tolist() == [40, 30, 20, 10]


def test_a_column_of_themes_is_no_rating_for_a_saved_model():
    model = ncs.learn(CLEAN, completion="min").model
    assert np.array_equal(read_table(FAULTS / "category-is-a-theme.csv", like=model).lowest, CLEAN.lowest)
    table = read("Project,Category,Cost (k€),Impact,Duration (months)", "Pier,Sport,1,9,1", like=model)
    assert (table.extras, table.rated.any()) == ({"Category": ("Sport",)}, False)
