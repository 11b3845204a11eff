import numpy as np
import pytest

from ncs_core.errors import StaleRevision
from ncs_core.problem import Criterion, Table, stars
from ncs_core.study.changes import SetThreshold
from ncs_core.study.grid import ROWS_A_PAGE, SPARE_ROWS, VERDICT, Grid
from ncs_core.study.verdicts import OVERRULED, PLAIN, without_marks

NAME, A, B, RATING, LOCKED, CONFIDENCE = "c0", "c1", "c2", "c5", "c6", "c7"


def test_each_report_holds_all_the_edits_so_far(intro):
    grid = Grid(intro.table)
    assert grid.take({0: {A: "1,5"}})
    assert not grid.take({0: {A: "1,5"}})
    assert grid.take({0: {A: "1,5"}, 1: {RATING: "** or better", B: None}})
    expected = intro.table.with_score("p1", "a", 1.5).with_score("p2", "b", np.nan)
    assert grid.table == expected.with_ratings({"p2": ("★★", "★★★")})
    assert grid.take({})
    assert grid.table == intro.table


def test_a_bad_cell_holds_back_no_other_edit(intro):
    grid = Grid(intro.table)
    grid.take({0: {A: "9"}})
    grid.take({0: {A: "nine", B: "1"}, 2: {A: "2"}})
    assert "'nine'" in str(grid.fault)
    assert grid.table.scores[[0, 0, 2], [0, 1, 0]].tolist() == [9, 1, 2]
    grid.take({0: {A: "8", B: "1"}, 2: {A: "2"}})
    assert (grid.fault, grid.table.scores[0, 0]) == (None, 8)


def test_a_long_paste_with_one_bad_cell_keeps_the_rest(intro):
    grid = Grid(intro.table)
    grid.take({row: {NAME: f"new {row}", A: "1", B: "?!" if row == 9 else "2"} for row in range(6, 46)})
    assert len(grid.table) == 46
    assert np.isnan(grid.table.scores[:, 1]).sum() == 1


def test_verdicts_stay_beside_their_rows_as_rows_come_and_go(intro):
    grid = Grid(intro.table)
    top = {f"c{column}": "9" for column in range(1, 5)}
    grid.take({1: dict.fromkeys(grid.headers), 2: {RATING: "1"}, 8: top})
    frame, tones = grid.frame(intro.model)
    assert np.flatnonzero(tones[:, 0] == OVERRULED).tolist() == [2]
    assert frame[VERDICT][:9].tolist() == ["★★", "", "≠ ★★", "★★", "★★★", "★", "", "", "★★★"]
    assert frame[NAME][8] == grid.table.names[-1] != ""
    assert set(grid.frame(None)[0][VERDICT]) == {""}
    assert not grid.full
    grid.take({5 + SPARE_ROWS: top})
    assert grid.full


def test_locks_and_confidence(intro):
    grid = Grid(intro.table, details=True)
    grid.take({0: {LOCKED: "yes"}, 1: {CONFIDENCE: "2,5"}})
    assert (grid.table.locked[0], grid.table.confidence[1]) == (True, 2.5)


def test_an_edit_on_a_later_page_touches_only_its_row():
    table = Table.of([Criterion("_index")], np.arange(2.5 * ROWS_A_PAGE), stars(2))
    grid = Grid(table, page=1)
    grid.take({3: {A: "-1"}})
    assert Grid.pages(table) == 3
    assert grid.table == table.with_score(table.names[ROWS_A_PAGE + 3], "_index", -1)


def test_an_edit_keeps_what_another_tab_changed_meanwhile(intro):
    theirs = intro.table.with_score("p2", "b", 7).with_ratings({"p3": "★"}).take(range(1, 6))
    blanked = dict.fromkeys(Grid(intro.table).headers)
    edits = Grid(intro.table).take({1: {A: "9", NAME: "Tram"}, 4: blanked, 6: {NAME: "Pier", A: "1"}})
    frame = edits.made_in(theirs).to_frame()
    assert list(frame.index) == ["Tram", "p3", "p4", "p6", "Pier"]
    assert (frame["a"]["Tram"], frame["b"]["Tram"], frame["Category"]["p3"], frame["a"]["Pier"]) == (9, 7, "★", 1)
    with pytest.raises(StaleRevision):
        Grid(intro.table).take({0: {A: "9"}}).made_in(theirs)


def test_the_grid_knows_whether_its_latest_edit_was_refused(intro):
    grid = Grid(intro.table)
    assert grid.take({0: {A: "nine"}}) is None and grid.last_refused
    assert grid.take({0: {A: "nine", B: "1"}}).cells == [("p1", "b", "6", "1")]
    assert grid.fault and not grid.last_refused


def test_the_marks_are_the_stars_of_the_talk_and_stay_out_of_a_paste(intro):
    grid = Grid(intro.table)
    frame, tones = grid.frame(intro.model)
    marks = frame[list(grid.marks.values())][:3].map(lambda mark: mark.count("★"))
    assert marks.to_numpy().tolist() == [[2, 2, 3, 2], [1, 1, 2, 3], [3, 1, 1, 2]]
    assert tones[1].tolist() == [0, PLAIN, PLAIN, PLAIN, 2]
    copied = frame[["m1", "c2", "m2", "c3", "m3"]][:2].to_csv(sep="\t", header=False, index=False, lineterminator="\n")
    assert without_marks(copied) == "6\t6\n1\t3\n"


def test_the_verdicts_follow_a_draft(intro):
    frame, _ = Grid(intro.table).frame(intro.model, intro.trial.then(SetThreshold("d", "★★★", "8.6")))
    assert frame[VERDICT][3:5].tolist() == ["★★", "≠ ★★★ → ★★"]
