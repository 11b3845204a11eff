import io

import numpy as np
import pytest

import ncs_core as ncs
from ncs_core.problem import ASIDE, UNRATED
from ncs_core.tables import (
    remove_column,
    rename_column,
    replace_cells,
    set_categories,
    set_scale,
    table_cells,
    table_csv,
    table_xlsx,
)
from ncs_core.tables.pasting import pasted
from tests.panel.simulated import FILES, PANEL

REVIEWS = """Project,Reviewer,Merit,Fit,Rating
A,Ann,1,poor,★
A,Bo,2,good,★
A,Cy,2,excellent,★
B,Ann,5,fair,★★
B,Bo,4,good,★★
"""


def read(text, **keywords):
    return ncs.read_table(io.StringIO(text), **keywords)


def test_the_panels_reviews_and_members_give_the_panels_own_table():
    panel, reviews, members = (
        ncs.example("panel"),
        *(ncs.read_table(FILES / f"panel-{each}.csv") for each in ("reviews", "members")),
    )
    columns = [*(each.name for each in panel.criteria), panel.rating_header]
    assert reviews.to_frame()[columns].equals(panel.to_frame()[columns])
    assert reviews.reviews["Regional benefit"][0] == (("R4", "1"), ("R3", "3"))
    assert (len(members.members), members.criteria, members.decided.any()) == (7, panel.criteria, False)
    assert np.array_equal(members.lowest, panel.lowest)
    both = ncs.join_table(reviews, FILES / "panel-members.csv")
    assert (both.extras, both.reviews, both.votes.tolist()) == (panel.extras, reviews.reviews, members.votes.tolist())
    other_way = ncs.join_table(members, FILES / "panel-reviews.csv")
    assert np.array_equal(other_way.scores, panel.scores)
    assert list(other_way.decision_labels()) == list(panel.decision_labels())


@pytest.mark.parametrize(
    ("merge", "scores"),
    [
        (None, [[1.67, 2], [4.5, 1]]),
        ("median", [[2, 2], [4.5, 1]]),
        ("lowest", [[1, 0], [4, 1]]),
        ("highest", [[2, 3], [5, 2]]),
    ],
)
def test_numbers_merge_as_chosen_and_words_by_the_worse_median(merge, scores):
    assert read(REVIEWS, merge=merge).scores.tolist() == scores


@pytest.mark.parametrize(
    "text",
    [
        REVIEWS.replace("\nA,Bo", "\n,Bo").replace("\nA,Cy", "\na ,Cy").replace("\nB,Bo", "\n,Bo"),
        REVIEWS.replace("good,★\n", "good,\n").replace("poor,★", "poor,").replace("good,★★", "good,"),
        REVIEWS.replace(",★\n", ",\n").replace("B,Ann", "A,Mean,1.7,,★\nB,Ann"),
        "\n".join(REVIEWS.splitlines()[at] for at in (0, 1, 4, 2, 5, 3)),
        "\n".join(",".join([(c := line.split(","))[1], c[0], *c[2:]]) for line in REVIEWS.splitlines()),
        REVIEWS.replace("Reviewer,Merit,Fit,Rating\n", "Who,Merit,Fit,Rating\nscale,reviewer,,,\n"),
        REVIEWS.replace("Reviewer", "Reviewer name"),
    ],
    ids=["merged names", "rating once", "row of means", "by reviewer", "reviewer first", "scale row", "longer header"],
)
def test_reviews_as_people_lay_them_out(text):
    assert read(text) == read(REVIEWS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (REVIEWS.replace("A,Cy", "A,bo"), "Row 4: Bo has already reviewed A"),
        (REVIEWS.replace("excellent,★", "excellent,★★"), "A: ★ in row 2, ★ in row 3 and ★★ in row 4"),
        ("Project,a,Rating: Ann,Rating: ann\np,1,★,★★", "Two columns have the ratings of ann"),
        ("Project,a,Rating: Ann\np,1,★\nq,2,★★ to ★★★", "Row 3, Rating: Ann"),
        ("Project,a,Rating: Ann\np,1,up\nq,2,down", "What is their order"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(text, message):
    with pytest.raises(ncs.InputError, match=message):
        read(text)


def test_reviewers_who_each_give_their_own_rating_are_members():
    table = read(REVIEWS.replace("excellent,★", "excellent,★★").replace("4,good,★★", "4,good,★"))
    assert (table.members, table.votes.tolist()) == (("Ann", "Bo", "Cy"), [[0, 0, 1], [1, 0, UNRATED]])
    assert not table.decided.any()


def test_one_reviewer_a_project_is_only_a_column_of_text():
    table = read("Project,Reviewer,a,Rating\np,Ann,1,★\nq,Ann,2,★★")
    assert (table.extras, table.reviews) == ({"Reviewer": ("Ann", "Ann")}, {})


def test_the_median_stands_in_until_the_committee_rates():
    rows = ["p,1,,1,2,2", "q,2,,1,2,", "r,3,,1,3,recused", "s,4,3,1,1,1", "t,5,,,,COI"]
    table = read("\n".join(["Project,a,Decision,Ann,Bo,Rating: Cy", "scale,,,member,member,", *rows]))
    assert list(map(table.rating_label, range(5))) == ["★★", "★★ or worse", "", "★★★", ""]
    assert (table.decided.tolist(), table.votes[2].tolist()) == ([False, False, False, True, False], [0, 2, ASIDE])
    assert table.with_ratings({"s": None}).rating_label(3) == "★"
    assert table.with_lock("p").decision_label(0) == "★★"
    wider = set_categories(table, ["☆", *table.categories])
    assert (wider.rating_label(0), wider.votes[2].tolist()) == ("★★", [1, 3, ASIDE])
    with pytest.raises(ncs.InputError, match="votes of members"):
        set_categories(table, ["★", "★★★"])


def test_the_order_of_members_words_can_be_given():
    table = read("Project,a,Ann,Bo\nscale,,member,member\np,1,up,up\nq,2,down,up", scales={"Ann": "down < up"})
    assert (table.categories, table.votes.tolist()) == (("down", "up"), [[1, 1], [0, 1]])


@pytest.mark.parametrize(
    "head",
    [
        ",Science,,Impact,\nProject,a,b,c,Rating",
        "The call of 2026,,,,\n,Science,Science,Impact,\nProject,a,b,c,Rating",
        "Project,Science,,Impact,Rating\n,a,b,c,",
        "Group,Science,Science,Impact,Outcome\nProject,a,b,c,Rating",
        ",Science,,Impact,\nProject,a,b,c,Rating\nscale,max,max,max,",
    ],
)
def test_a_row_above_the_header_makes_the_groups(head):
    table = read(f"{head}\np,1,2,3,★\nq,4,5,6,★★")
    assert (table.groups, table.names, table.rating_header) == (
        {"Science": ("a", "b"), "Impact": ("c",)},
        ("p", "q"),
        "Rating",
    )


@pytest.mark.parametrize("title", ["Call,2026,,", ",Scores,,", ",Date:,1 May,", "Call,by,Ann,"])
def test_a_title_makes_no_groups(title):
    assert not read(f"{title}\nProject,a,b,Rating\np,1,2,★\nq,4,5,★★").groups


@pytest.mark.parametrize("write", [table_csv, table_xlsx])
def test_an_export_reads_back_with_members_reviews_groups_and_typed_over_scores(write):
    table = (
        PANEL.with_score("P26-01", "Method", 1.5).with_ratings({"P26-02": "fund"}).with_votes({"=X": {"P26-03": ASIDE}})
    )
    for each in (table, rename_column(read(REVIEWS, merge="lowest"), "Fit", "Rating: fit")):
        assert ncs.read_table(io.BytesIO(write(each))) == each


def test_single_scores_follow_edits():
    table = read(REVIEWS)
    cells = table_cells(table).iloc[::-1].replace({"A": "C"})
    assert replace_cells(table, table_cells(table).replace({"A": "C"})).reviews == table.reviews
    assert replace_cells(table, cells.iloc[:1]).reviews["Merit"] == ((("Ann", "5"), ("Bo", "4")),)
    edited = set_scale(
        rename_column(remove_column(table, "Merit"), "Fit", "Match"), "Match", "poor < ok < good < excellent"
    )
    assert list(edited.reviews) == ["Match"] and edited.reviews["Match"][1] == (("Ann", "ok"), ("Bo", "good"))


def test_a_second_file_or_a_paste_goes_by_name_and_keeps_what_the_table_has():
    table, block = read(REVIEWS), "Proposal\tMerit\tRating: Di\nb\t1\t★★\n"
    joined = ncs.join_table(table, io.StringIO(block))
    assert (joined.scores.tolist(), joined.votes.tolist()) == (table.scores.tolist(), [[UNRATED], [1]])
    assert pasted(table, "Project\tRating: Di\tMerit\nB\t2\t4.5\n", None, "Project").table == joined
    with pytest.raises(ncs.InputError, match="1 project that the table lacks: Z"):
        ncs.join_table(table, io.StringIO(block + "Z\t1\t★\n"))


def test_a_table_with_no_ratings_takes_its_categories_from_the_members_file():
    table = read("Project,Applicant,a,Decision\np,Ann Li,1,\nq,Bo,2,\n")
    joined = ncs.join_table(table, io.StringIO("Project,Rating: Cy,Rating: Di\np,Reject,Reserve\nq,Fund,\n"))
    assert (joined.categories, joined.votes.tolist()) == (("Reject", "Reserve", "Fund"), [[0, 1], [2, UNRATED]])
    assert joined.extras == {"Applicant": ("Ann Li", "Bo")}


def test_a_ballot_that_comes_back_empty_is_not_joined(tmp_path):
    (ballot,) = ncs.write_ballots(table := ncs.example("intro"), ["Cy"], tmp_path / "ballots")
    with pytest.raises(ncs.InputError, match="Nothing is filled in"):
        ncs.join_table(table, ballot)
