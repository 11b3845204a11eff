import io

import numpy as np
import pandas as pd
import pytest

from ncs_core.errors import InputError
from ncs_core.examples import example
from ncs_core.problem import UNRATED, stars
from ncs_core.tables import (
    add_criterion,
    column_cells,
    column_numbers,
    empty_table,
    number_columns,
    parse_rating,
    read_table,
    remove_column,
    rename_column,
    replace_cells,
    scale_of,
    set_categories,
    set_scale,
    table_cells,
)

TABLE = example("committee")


def typed(row, header, text, table=TABLE):
    cells = table_cells(table, slice(row, row + 2), details=True)
    cells.loc[0, header] = text
    return replace_cells(table, cells, slice(row, row + 2))


def labels(table):
    return [table.rating_label(row) for row in range(len(table))]


@pytest.mark.parametrize(("text", "score"), [("1,5", 1.5), ("1.234", 1.234), (" 1 200 ", 1200), (None, np.nan)])
def test_a_typed_score_changes_that_cell_alone(text, score):
    assert typed(3, "Impact", text) == TABLE.with_score("Flood wall", "Impact", score)


def test_typed_ratings_and_locks():
    assert typed(3, "Rating", "*") == TABLE.with_ratings({"Flood wall": "★"})
    assert typed(3, "Locked", "yes") == TABLE.with_lock("Flood wall")


@pytest.mark.parametrize(
    ("header", "text", "hint"),
    [
        ("Impact", "1,234", "Row 4, Impact: '1,234' can be read in two ways"),
        ("Impact", "5k", "lacks the k"),
        ("Strategic fit", "great", "is not poor, fair, good or excellent"),
        ("Rating", "****", "is not ★, ★★ or ★★★"),
        ("Project", "Solar roofs", "is also the name of another project"),
    ],
)
def test_bad_edits_are_refused(header, text, hint):
    with pytest.raises(InputError, match=hint):
        typed(3, header, text)


def test_rows_are_added_and_removed_within_a_slice():
    cells = table_cells(TABLE, slice(1, 3)).drop(0)
    cells = pd.concat([cells, pd.DataFrame([{"Impact": 2.5}, {"Impact": None}])])
    table = replace_cells(TABLE, cells, slice(1, 3))
    assert table.names[:2] + table.names[3:] == TABLE.names[:1] + TABLE.names[2:]
    assert table.names[2] not in ("", *TABLE.names) and table.scores[2, 1] == 2.5 and not table.rated[2]


def test_an_empty_table_takes_its_first_project():
    cells = pd.DataFrame([["a", "5 kg", "2", "", "**"]], columns=table_cells(empty_table()).columns)
    table = replace_cells(empty_table(), cells)
    assert table_cells(table).iloc[0].tolist() == ["a", "5 kg", "2", "", "★★"]


def test_columns_are_added_renamed_and_removed():
    table = rename_column(add_criterion(TABLE, "Noise", "loud < quiet"), "Noise", "Calm")
    assert (scale_of(table, "Calm"), set(column_cells(table, "Calm"))) == ("loud < quiet", {""})
    assert remove_column(table, "Calm") == TABLE


@pytest.mark.parametrize(
    "edit",
    [
        lambda: add_criterion(TABLE, "Rating"),
        lambda: add_criterion(TABLE, " "),
        lambda: add_criterion(TABLE, "x", "upward"),
        lambda: rename_column(TABLE, "Jobs", "Impact"),
        lambda: remove_column(TABLE, "Rating"),
        lambda: set_scale(TABLE, "Strategic fit", "max"),
        lambda: set_scale(TABLE, "Strategic fit", "poor < good"),
        lambda: set_scale(read_table(io.StringIO("Project,x,Rating\na,1,★")), "x", "ignore"),
        lambda: column_numbers(TABLE, "Strategic fit"),
        lambda: column_numbers(TABLE, "Budget"),
        lambda: parse_rating(TABLE, "★ to great"),
    ],
)
def test_impossible_requests(edit):
    with pytest.raises(InputError):
        edit()


def test_an_ignored_criterion_keeps_its_scores():
    ignored = set_scale(TABLE, "Duration (months)", "ignore")
    assert scale_of(ignored, "Duration (months)") == "ignore" and number_columns(ignored) == number_columns(TABLE)
    assert column_numbers(ignored, "Duration (months)").tolist() == TABLE.scores[:, -1].tolist()
    assert set_scale(ignored, "Duration (months)", "min") == TABLE


def test_reordered_levels_keep_their_words():
    table = set_scale(TABLE, "Strategic fit", "excellent < good < fair < so-so < poor")
    assert column_cells(table, "Strategic fit") == column_cells(TABLE, "Strategic fit")
    assert table.scores[0, 3] == 0


def test_ratings_follow_their_labels():
    ranged = TABLE.with_ratings({"Solar roofs": ("★★", "★★★")})
    assert labels(set_categories(ranged, ["none", "*", "**", "***", "****"])) == labels(ranged)
    assert labels(set_categories(TABLE, stars(3)[::-1])) == labels(TABLE)
    assert set_categories(TABLE, ["no", "maybe", "yes"]).lowest.tolist() == TABLE.lowest.tolist()


@pytest.mark.parametrize("categories", [stars(2), stars(4)[1:], ["a", "b", "c", "d"], ["★★", "★", "★★★"], ["a", "A"]])
def test_categories_that_would_lose_or_shift_a_rating(categories):
    with pytest.raises(InputError):
        set_categories(TABLE.with_ratings({"Solar roofs": ("★★", "★★★")}), categories)


@pytest.mark.parametrize(
    ("texts", "ends"),
    [
        (["★★ or better", "at least 2", ">= **", "2+", "2-3", "★★★ or ★★", "between 2 and 3 stars"], (1, 2)),
        (["★★ or worse", "at most 2 stars", "≤2", "* to **", "1..2", "from ★ to ★★"], (0, 1)),
        (["", " ? "], (UNRATED, UNRATED)),
    ],
)
def test_typed_ranges(texts, ends):
    assert {parse_rating(TABLE, text) for text in texts} == {ends}
