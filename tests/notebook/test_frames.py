import io

import numpy as np
import pandas as pd
import pytest

import ncs_core as ncs
from ncs_core.examples import EXAMPLES
from tests.enumeration import random_table

TABLE = ncs.example("committee")
ODD = "Name,Gain,Risk,Fit,Note,Mark,Locked,Confidence\nscale,min (€),max,peak,ignore,C < B < A,lock,confidence\n"
ODD += "Total,1.234,2,3,007,A,yes,2\nscale,,1,1,,B or worse,,\nNA,0.1,1,2,1.234,,,0.5\n"


@pytest.fixture(scope="module")
def result():
    return ncs.learn(TABLE)


def test_a_frame_reads_back_as_its_table():
    tables = [*map(ncs.example, EXAMPLES), ncs.read_table(io.StringIO(ODD)), TABLE.take([])]
    tables += [random_table(seed, kinds=("max", "min", "peak", "words"), unrated=2, rich=True) for seed in range(8)]
    for table in tables:
        assert ncs.read_table(table.to_frame()) == table
    assert ncs.read_table(TABLE.to_frame().iloc[3:9].copy()) == TABLE.take(range(3, 9))


def test_learning_and_the_questions_take_a_frame(result):
    frame, model = TABLE.to_frame(), result.model
    assert ncs.learn(frame).model == model
    assert ncs.possible_categories(frame) == ncs.possible_categories(TABLE)
    assert ncs.category_chances(table=frame, model=model).equals(ncs.category_chances(TABLE, model=model))
    scores = pd.DataFrame(frame.iloc[:, :-1].to_dict("list"), frame.index)  # no scales, and no ratings
    assert ncs.improvements(model, scores, "Library refit") == ncs.improvements(model, TABLE, "Library refit")


def test_an_error_about_a_frame_names_scales_and_no_row():
    frame = pd.DataFrame({"Grade": ["B", "A", "C"], "Size": [1.5, 2.5, 3.5], "Rating": [1, 2, 1]}, index=[*"pqr"])
    with pytest.raises(ncs.InputError, match=r"scales=\{'Grade'") as error:
        ncs.learn(frame)
    assert " row" not in str(error.value)
    assert ncs.learn(frame, scales={"Grade": "C < B < A"}).model.criteria[0].levels == ("C", "B", "A")
    with pytest.raises(ncs.InputError, match="has its scales already"):
        ncs.learn(TABLE, scales={"Impact": "min"})


def test_assign_takes_arrays_lists_and_one_row(result, intro):
    expected, rows = result.model.assign(TABLE).tolist(), TABLE.to_frame().iloc[:, :-1]
    assert (
        result.model.assign(rows.to_numpy()).tolist()
        == result.model.assign(rows.to_numpy().tolist()).tolist()
        == expected
    )
    assert result.model.assign(rows.iloc[4, ::-1]).tolist() == expected[4:5]
    assert intro.model.assign(intro.table.scores).tolist() == intro.table.decision_labels()
    assert intro.model.assign([9, 9, np.nan, 9]).tolist() == ["★★★"]
    with pytest.raises(ncs.InputError, match=r"a, b, c and d, and this array has the shape \(2, 3\)"):
        intro.model.assign(np.ones((2, 3)))


def test_values_have_short_reprs_and_show_in_a_notebook(result):
    assert [len(repr(each)) < 100 and "\n" not in repr(each) for each in (TABLE, result, result.model)] == [True] * 3
    assert result.headline in result._repr_html_() and 'class="ncs-card"' in result._repr_html_()
    shown = ncs.read_table(io.StringIO("Project,a,Rating\n<b>p</b>,1,★\nq,2,★★"))._repr_html_()
    assert "&lt;b&gt;p" in shown and "2 projects" in shown
