import io

import numpy as np
import plotly.graph_objects as go
import pytest

from ncs_core.errors import InputError
from ncs_core.experiments import PRESETS, read_runs, summarise
from ncs_core.experiments.summary import overview
from ncs_core.figures import sweep_figure

HEADER = "method,ratings,criteria,categories,iteration,seconds,restoration,status"


def runs_of(*lines):
    return read_runs(io.BytesIO("\n".join([HEADER, *lines]).encode()))


def test_known_growth_rates_are_recovered():
    sizes = PRESETS["talk"].sizes
    lines = [f"coalitions,{m},{n},{p},1,{m * 2**n * 1e-6},1,exact" for m, n, p in sizes]
    lines += [f"separation,{m},{n},{p},1,{m**2 * n * 1e-6},1,exact" for m, n, p in sizes]
    summary = summarise(runs_of(*lines))
    best = summary.growth.query("best and factor != 'categories'").set_index(["method", "factor"])
    assert best["rate"].round(6).to_dict() == {
        ("coalitions", "ratings"): 1,
        ("separation", "ratings"): 2,
        ("coalitions", "criteria"): 2,
        ("separation", "criteria"): 1,
    }
    assert best.index[best["exponential"]].tolist() == [("coalitions", "criteria")]
    assert [sweep.title for sweep in summary.sweeps("criteria")] == ["128 ratings, 3 categories"]


def test_unfinished_runs_count_as_slow_and_are_drawn():
    runs = runs_of(
        *("auto,16,5,3,1,1,0.5,exact", "auto,16,5,3,2,3,1,exact", "auto,16,5,3,3,,,too-large"),
        *("auto,32,5,3,1,2,0.9,exact", "auto,32,5,3,2,30,,timeout", "auto,32,5,3,3,30,,timeout"),
    )
    (sweep,) = summarise(runs).sweeps("ratings")
    cells = sweep.of("auto")
    assert cells.loc[16, ["seconds_low", "seconds", "restoration", "models"]].tolist() == [2, 3, 0.75, 2]
    assert np.isnan(cells.loc[16, "seconds_high"])
    assert np.isnan(cells.loc[32, "seconds"])
    assert sweep.growths("auto") == []
    assert sweep.unfinished("auto") == "2 timed out and 1 too large, of 6"
    assert overview(runs) == "6 runs over 3 iterations. 3 did not finish."
    for measure in ("seconds", "restoration", "clauses"):
        figure = go.Figure(sweep_figure(sweep, measure).to_dict())
        assert [trace.x for trace in figure.data if trace.yaxis == "y2"] == [(16, 32)]


def test_a_file_without_runs_has_an_empty_summary():
    assert summarise(runs_of()).growth.empty


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "cannot be read"),
        (b"\xff\xfe\x00\x01", "cannot be read"),
        (b"Project,Rating\np1,2", "lacks the columns method"),
        (f"{HEADER}\nauto,16,5,3,1,fast,0.5,".encode(), "Line 2, seconds: 'fast'"),
        (f"{HEADER}\nauto,0,5,3,1,1,0.5,".encode(), "Line 2, ratings"),
        (f"{HEADER}\nauto,16,5,3,1,1,95,".encode(), "Line 2, restoration"),
    ],
)
def test_bad_files_are_refused(content, message):
    with pytest.raises(InputError, match=message):
        read_runs(io.BytesIO(content))
