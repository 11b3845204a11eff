import pytest

from ncs_core.errors import InputError
from ncs_core.examples import example
from ncs_core.tables import empty_table, rename_column
from ncs_core.tables.pasting import NeedsReview, pasted

INTRO = example("intro")


def paste(table, *rows, project=None, header=None):
    return pasted(
        table, "\r\n".join(row.replace("|", "\t") for row in rows), project, header or table.name_header
    ).table


@pytest.mark.parametrize("table", [empty_table(), rename_column(empty_table(), "Criterion 1", "a"), INTRO])
@pytest.mark.parametrize(
    "rows",
    [
        ["x|**|9|8|7|6", "y|*|5|4,5|3|8"],
        ["x|9|8|7|6|★★", "y|5|4,5|3|8|★"],
        ["x|2|9|8|7|6", "y|1|5|4,5|3|8"],
        ["x|9|8|7|6|2", "y|5|4,5|3|1|1"],
    ],
)
def test_the_rating_may_be_second_or_last(table, rows):
    found = paste(table, *rows)
    assert (found.names[-2:], found.lowest[-2:].tolist()) == (("x", "y"), [1, 0])
    assert (found.scores[-2].tolist(), found.scores[-1, 1]) == ([9, 8, 7, 6], 4.5)


def test_a_header_names_the_columns_and_the_projects():
    assert [each.name for each in paste(empty_table(), "Name|Cost|Jobs|Stars", "x|1|2|**").criteria] == ["Cost", "Jobs"]
    frame = paste(INTRO, "Project|d|a|Jobs", "new|1|2|3", "p2|4|5|6", project="p1", header="c").to_frame()
    assert frame.loc[["new", "p2"], ["d", "a", "Jobs"]].to_numpy().tolist() == [[1, 2, 3], [4, 5, 6]]
    assert frame.loc["p1"].dropna().equals(INTRO.to_frame().loc["p1"])


def test_rows_copied_from_the_grid_leave_the_rules_rating_out():
    assert paste(INTRO, "x|★|≠ ★★|1|2|3|4").scores[-1].tolist() == [1, 2, 3, 4]


def test_a_column_of_decimals_and_a_doubtful_thousand():
    assert paste(INTRO, "1,5", "1.234", project="p2", header="b").scores[1:3, 1].tolist() == [1.5, 1234]


def test_what_does_not_fit_is_refused_whole():
    with pytest.raises(InputError, match="3 columns"):
        paste(INTRO, "1|2|3", project="p1", header="c")
    with pytest.raises(NeedsReview):
        paste(empty_table(), "x|oak|1|2", "y|elm|0|1")


@pytest.mark.parametrize("table", [empty_table(), INTRO])
def test_a_rating_in_numbers_that_could_be_a_score_is_asked_about(table):
    block = pasted(table, "D\t2\t5\t4\t4\t3\nE\t3\t1\t1\t1\t1", None, table.name_header)
    assert "last column" in block.doubt and block.table.lowest[-2:].tolist() == [2, 0]
    scores = "\t1" * len(table.criteria)
    block = pasted(table, f"D{scores}\nE{scores}", None, table.name_header)
    assert "no ratings" in block.doubt and not block.table.rated[-1]


def test_a_single_column_may_bring_its_header():
    assert paste(empty_table(), "Project", "Park, north", "Pool").names == ("Park, north", "Pool")
