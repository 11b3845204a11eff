import json

import plotly.graph_objects as go
import pytest

from ncs_core.figures import budget_figure, confusion_figure, hasse, profiles_figure, shares_figure
from ncs_core.problem import stars
from tests.figures.samples import awkward


@pytest.mark.parametrize(
    ("size", "levels", "count"), [(1, 2, 1), (4, 2, 0), (9, 5, 40), (20, 3, 0), (6, 3, 100_000)], ids=str
)
def test_figures_are_valid_small_and_escaped(size, levels, count):
    model, table = awkward(size, levels, count, words=True)
    marked = {"chosen": table.names[:10], "overruled": table.names[::7], "dark": True}
    hostile = ["<a href='x'>", "%{x}"]
    figures = [
        profiles_figure(model, table, **marked),
        hasse(model, table, 0, **marked).figure,
        budget_figure([(0, [0, 0]), (5, [1, 2])], hostile, budget=3, title=hostile[0]),
        budget_figure([], hostile, title=""),
        confusion_figure([[1, 2], [0, 3]], hostile),
        shares_figure(dict.fromkeys(table.names[:50], (0.5, 0.5)), hostile),
    ]
    for figure in figures:
        go.Figure(figure.to_dict())  # Building skipped Plotly's validation.
        text = json.dumps(json.loads(figure.to_json()))
        assert "<a " not in text
        assert "$" not in text
        assert len(text) < 150_000


def test_the_budget_steps_stack_the_best_category_first():
    figure = budget_figure([(300, [1, 2, 3]), (100, [0, 0, 1])], stars(3), budget=200, title="Cost")
    assert [(trace.name, trace.y[:2]) for trace in figure.data[:3]] == [("★★★", (1, 3)), ("★★", (0, 2)), ("★", (0, 1))]
    assert figure.data[0].x[:2] == (100, 300)
    assert figure.data[3].x == (200, 200)


def test_projects_that_read_alike_keep_a_bar_each():
    names = [f"{'long ' * 10}{number}" for number in range(45)]
    figure = shares_figure(dict.fromkeys(names, (0.25, 0.75)), stars(2))
    assert len(set(figure.data[1].y)) == 40
    assert figure.data[1].text[0] == "★★ 75%"
    assert figure.layout.xaxis.title.text == "The first 40 of 45 projects"
