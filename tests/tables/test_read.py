import io
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ncs_core.errors import InputError
from ncs_core.examples import example, intro_model
from ncs_core.problem import MAX_PROJECTS, UNRATED, stars
from ncs_core.tables import Role, build_table, column_numbers, read_columns, read_sheet, read_table, scale_of, table_csv


def read(*lines, **options):
    return read_table(io.StringIO("\n".join(lines)), **options)


def refusal(*lines, **options):
    with pytest.raises(InputError) as caught:
        read(*lines, **options)
    return caught.value


def test_the_committee_example():
    table = example("committee")
    assert (len(table), table.rated.sum(), table.categories) == (25, 20, stars(3))
    assert [each.direction for each in table.criteria] == ["min", "max", "max", "max", "max", "min"]
    assert table.scores[0].tolist() == [420, 8.5, 7, 3, 14, 18]


def test_the_committee_example_needs_no_scale_row():
    header, _, *rows = table_csv(example("committee")).decode("utf-8-sig").splitlines()
    assert read(header, *rows) == example("committee") == read_table(example("committee").to_frame())


def test_outside_tables_load_as_they_are(shared):
    for path in [*shared.glob("cases/*.csv"), *shared.glob("data/*.csv")]:
        if path.stem in ("panel-reviews", "panel-members"):  # several rows, or several ratings, a project
            continue
        table, frame = read_table(path), pd.read_csv(path, index_col=0, dtype=str).drop("scale", errors="ignore")
        assert all(list(cells) == frame.pop(header).fillna("").tolist() for header, cells in table.extras.items())
        read = table.to_frame().drop(columns=list(table.extras))
        pd.testing.assert_frame_equal(read.astype(object), frame.astype(read.dtypes).astype(object), check_exact=True)


@pytest.mark.parametrize("name", ["asa", "dbs"])
def test_pymcda_files_equal_their_conversions(shared, name):
    theirs, ours = read_table(shared / f"foreign/pymcda/{name}.csv"), read_table(shared / f"data/{name}.csv")
    assert replace(theirs, extras={}, name_header=ours.name_header, rating_header=ours.rating_header) == ours


def test_pymcda_ranks_count_from_the_best_and_undeclared_columns_are_ignored():
    blocks = ["criterion,direction,,", "c1,-1,,", ",,,", "category,rank,,", "top,1,,", "flop,2,,", ",,,"]
    table = read(*blocks, "pt,c1,out,assignment", "a1,3,9,flop")
    assert (table.categories, scale_of(table, "c1"), list(table.extras)) == (("flop", "top"), "min", ["out"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [";", "\t"])
def test_a_french_spreadsheet(encoding, separator):
    text = "Comité 2024;;;\r\n\r\nProjet;Coût;Part;Classe;\r\nCafé;1 200,5 €;12,5%;**;\r\n;;;;\r\nÉcole;980 €;7%;*;\r\n"
    table = read_table(io.BytesIO(text.replace(";", separator).encode(encoding)))
    assert (table.names, table.scores.tolist()) == (("Café", "École"), [[1200.5, 12.5], [980, 7]])
    assert [(each.direction, each.unit) for each in table.criteria] == [("min", "€"), ("max", "%")]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1.234", "2,5"], [1234, 2.5]),
        (["1,234", "2.5"], [1234, 2.5]),
        (["1.234", "0.125"], [1.234, 0.125]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1.234,5", "1'000"], [1234.5, 1000]),
        (["1\u202f234", "12,34,567"], [1234, 1234567]),
        (["−5", "(7)"], [-5, -7]),
        (["-$1,200.50", "$-3"], [-1200.5, -3]),
        (["1 month", "2 Months"], [1, 2]),
        (["1E3", ".5"], [1000, 0.5]),
        (["7/10", "8.5/10"], [7, 8.5]),
        (["N/A", "3"], [np.nan, 3]),
    ],
)
def test_numbers(cells, numbers):
    table = read("Project;x;Rating", *(f"p{row};{cell};★" for row, cell in enumerate(cells)))
    np.testing.assert_array_equal(table.scores[:, 0], numbers)


@pytest.mark.parametrize(
    ("cells", "hint"),
    [
        (["1.234", "980"], "write 1234 or 1.2340"),
        (["1,234", "2"], "write 1234 or 1.2340"),
        (["1.2k", "980"], "lacks the k"),
        (["12%", "0.15"], "lacks the %"),
        (["3 months", "2 years", "4 months"], "is in years"),
        (["1", "2", "5-10"], "is not a number"),
        (["1", "2", "1.2.3"], "is not a number"),
        (["1", "2", "inf"], "is not a number"),
        (["1", "2", "1e999"], "is not a number"),
    ],
)
def test_numbers_that_could_be_misread_are_refused(cells, hint):
    assert hint in str(refusal("Project;x;Rating", *(f"p{row};{cell};★" for row, cell in enumerate(cells))))


def test_another_column_settles_a_doubtful_mark():
    table = read("Project;x;y;Budget;Rating", "scale;max;max;ignore;", "a;1.234;2,5;7.000;★")
    assert (table.scores.tolist(), column_numbers(table, "Budget").tolist()) == ([[1234, 2.5]], [7000])


def test_commas_between_cells_go_with_decimal_points():
    assert read("Project,x,Rating", "a,1.234,★", "b,5.678,★").scores[:, 0].tolist() == [1.234, 5.678]
    assert "two ways" in str(refusal("Project,x,Rating", "a,1.234,★", "b,980,★"))


def test_every_bad_cell_is_listed_with_its_row_in_the_file():
    error = refusal("Title", "", "Project,x,y,Rating", "a,1,2,★", "b,l0,3,★★", "c,2,three,★", "a,3,4,★?!")
    assert error.summary == "4 cells cannot be read."
    starts = ["Row 5, x: 'l0'", "Row 6, y: 'three'", "Row 7, Project: 'a'", "Row 7, Rating: '★?!'"]
    assert [line[: len(start)] for line, start in zip(error.details, starts, strict=True)] == starts


def test_names_stay_as_written():
    names = ("NA", "007", "#1", "None", "1E3", "'Tis")
    assert read("Project,x,Rating", *(f"{name},1,★" for name in names)).names == names


@pytest.mark.parametrize("cell", ["★★", "**", "⋆ ⋆", "⭐⭐", "⭐\ufe0f⭐\ufe0f", "★★☆", "2", "2.0", "2 stars", "2★"])
def test_spellings_of_stars(cell):
    table = read("Project,x,Rating", f"a,1,{cell}", "b,2,3 stars", "c,3,?")
    assert (table.categories, table.lowest.tolist()) == (stars(3), [1, 2, UNRATED])


@pytest.mark.parametrize(
    ("cells", "categories"),
    [
        (["1", "4"], stars(4)),
        (["★☆☆☆☆", "★★☆☆☆"], stars(5)),
        (["0", "2"], ("0", "1", "2")),
        (["Good", "bad", "good"], ("bad", "Good")),
        (["", ""], stars(3)),
        (["★★ or better", "1-2", "★★★★"], stars(4)),
    ],
)
def test_undeclared_categories(cells, categories):
    assert read("Project,x,Rating", *(f"p{row},1,{cell}" for row, cell in enumerate(cells))).categories == categories


def test_ranges_locks_confidences_and_missing_scores():
    table = read("Project,x,Rating,Locked,Confidence", "a,,** or better,yes,", "b,2,★★★,,2.5", "c,?,,x,")
    assert (table.lowest.tolist(), table.highest.tolist()) == ([1, 2, UNRATED], [2, 2, UNRATED])
    assert (table.locked.tolist(), table.confidence.tolist()) == ([True, False, False], [1, 2.5, 1])
    assert np.isnan(table.scores[:, 0]).tolist() == [True, False, True]
    assert len(refusal("Project,x,Rating,Confidence", "a,1,★,0", "b,1,★,1.0051").details) == 2


def test_columns_find_their_roles_in_any_order():
    text = "ID,Project,Verdict,Risk,Confidence,Start,Cost savings,Notes\n1,a,★,low,3,2024-03-01,5,hm\n2,b,★★,high,4,,6,"
    readings = read_columns(read_sheet(io.StringIO(text)))
    assert [each.role for each in readings] == [
        *("extra", "name", "rating", "criterion", "criterion", "extra", "criterion", "extra")
    ]
    assert (readings[3].scale, readings[6].scale) == ("high < low", "max")
    assert all(each.why and not each.question for each in readings)


def test_a_table_without_names():
    assert read("x,y,Rating", "3,2,★", "1,5,★★").names == ("p1", "p2")
    assert scale_of(read("x,y,Rating", "min,max,", "3,2,★"), "x") == "min"


def test_an_unknown_order_is_asked_and_the_answer_is_used():
    lines = ["Project,Label,Rating", "a,A,★★", "b,C,★", "c,B,★"]
    assert "Label holds 'A', 'B' and 'C'" in refusal(*lines).details[0]
    sheet = read_sheet(io.StringIO("\n".join(lines)))
    name, label, rating = read_columns(sheet)
    assert label.role is Role.CRITERION and label.question
    assert build_table(sheet, [name, replace(label, scale="C < B < A"), rating]).scores[:, 0].tolist() == [2, 0, 1]


def test_another_column_can_be_made_the_rating():
    sheet = read_sheet(io.StringIO("Project,Jury,x,Rating\na,4,1,★\nb,2,2,★★"))
    name, jury, x, rating = read_columns(sheet)
    table = build_table(sheet, [name, replace(jury, role=Role.RATING), x, replace(rating, role=Role.EXTRA)])
    assert (table.categories, table.lowest.tolist(), list(table.extras)) == (stars(4), [3, 1], ["Rating"])


def test_ratings_that_run_against_an_undeclared_column():
    rows = [f"p{row},{row},{3 - row // 7}" for row in range(21)]
    assert refusal("Project,Noise,Rating", *rows).details[0].startswith("Noise: Projects with less")
    assert len(read("Project,Noise,Rating", "scale,max,", *rows)) == 21
    assert len(read("Project,Noise,Rating", *rows[::4])) == 6


@pytest.mark.parametrize(
    ("lines", "hint"),
    [
        ([""], "empty"),
        (["just a note"], "one column"),
        (["Project,x,x,Rating", "a,1,2,★"], "Two columns are called 'x'"),
        (["a,1,2,★", "b,2,3,★★"], "holds a project"),
        (["Project,x,Rating", "a,1,5,2", "b,2,3"], "Row 2: '2' has no header"),
        (["Project,x,y,Rating", "scale,mni,max,", "a,1,2,★"], "'mni' is not a scale for x"),
        (["Project,x,Rating", '"a,1,★', "b,2,★★", "c,2,★"], "quote"),
        (["Project,Rating", "a,★"], "at least one criterion"),
        (["Project," + ",".join(f"c{i}" for i in range(61)) + ",Rating", "a," + "1," * 61 + "★"], "limit is 60"),
        (["Project,x,Rating", *(f"p{i},1,{i + 1}" for i in range(21))], "limit is 20"),
        (["Project,x,Rating", "scale,max,", "a,1,1\n" * (MAX_PROJECTS + 1)], "200,000"),
    ],
)
def test_refusals_name_their_cause(lines, hint):
    assert hint in str(refusal(*lines))


def test_footnotes_totals_and_a_moved_scale_row_are_not_projects():
    table = read("Project,x,y,Rating", "a,1,5,★", "scale,min,max,", "z,2,6,★★", "Total,3,11,", "", "Source: us")
    assert (table.names, scale_of(table, "x")) == (("a", "z"), "min")
    assert read("Project,x,Rating", "Shell,1,★", "BP,2,★★", "Total,7,").names == ("Shell", "BP", "Total")


def test_units_repeated_headers_and_markdown_rules_are_not_projects():
    assert read("Project,x,Rating", ",kg,", "a,1,★", "Project,x,Rating", "b,2,★★").names == ("a", "b")
    assert read("```", "| Project | x | Rating |", "|---|--:|---|", "| a | 1 | ★ |", "```").names == ("a",)


def test_data_frames():
    fit = pd.Categorical(["B", "A"], ["C", "B", "A"], ordered=True)
    frame = pd.DataFrame({"x": np.float32([4.9, 1.234]), "Fit": fit, "Rating": [2, None]}, index=["NA", "007"])
    table = read_table(frame)
    assert (table.names, table.scores.tolist()) == (("NA", "007"), [[4.9, 1], [1.234, 2]])
    assert table.lowest.tolist() == [1, UNRATED]
    assert read_table(frame.reset_index(names="Project").iloc[::-1]).names == ("007", "NA")


def test_a_model_sorts_a_new_file():
    model = intro_model()
    table = read("Team,D,c,b,a,Jobs", "North,9,9,9,9,3", "South,1,1,1,1,2", like=model)
    assert model.matches_columns(table) and list(table.extras) == ["Jobs"]
    assert model.assign(table).to_dict() == {"North": "★★★", "South": "★"}
    assert model.assign(read("Project,a,b,c,d", "n,9,9,9,8")).tolist() == ["★★★"]
    assert "'d'" in str(refusal("Project,a,b,c", "n,1,2,3", like=model))


def test_a_new_file_in_other_units_is_refused():
    model = intro_model()
    model = replace(model, criteria=(replace(model.criteria[0], unit="k€"), *model.criteria[1:]))
    assert "is in €" in str(refusal("Project,a,b,c,d", "n,9000 €,9,9,9", like=model))
    assert "is in €" in str(refusal("Project,a,b,c,d", "scale,max (€),,,", "n,9000,9,9,9", like=model))


def test_importing_loads_no_file_library():
    libraries = "{'chardet', 'clevercsv', 'python_calamine', 'xlsxwriter', 'yaml', 'pydantic'}"
    code = f"import sys, ncs_core.tables, ncs_core.formats; print({libraries} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
