"""The command, as a user types it."""

import json
import subprocess
import sys
from importlib.resources import files

import pandas as pd
import pytest
from click.testing import CliRunner

import ncs_core
from ncs_core.cli import ncs
from ncs_core.experiments.generator import draw, plant
from ncs_core.store.store import Store
from ncs_core.study import Study

CLEAN, CONFLICTS = (str(files("ncs_core.examples") / f"{name}.csv") for name in ("committee", "committee-conflicts"))


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NCS_DATA_DIR", str(tmp_path / "data"))


def run(*words, code=0):
    result = CliRunner().invoke(ncs, words, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output if code or "--json" not in words else json.loads(result.stdout)


def test_help_loads_nothing_slow():
    script = "import sys, ncs_core.cli; assert not {'numpy', 'pandas'} & set(sys.modules)"
    script += "; ncs_core.learn; ncs_core.find_repairs"
    script += "; assert not {'plotly', 'numba', 'highspy', 'streamlit'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_learn_then_sort_a_new_file(tmp_path):
    answer = run("learn", CLEAN, "-o", "model.json", "--json")
    assert (answer["status"], answer["overruled"]) == ("exact", [])
    table = ncs_core.read_table(CLEAN)
    table.to_frame().drop(columns="Rating").to_csv("new.csv")
    assert run("sort", "model.json", "new.csv", "--json") == ncs_core.load_model("model.json").assign(table).to_dict()
    run("sort", "model.json", CLEAN, "-o", "sorted.xlsx")
    assert ncs_core.read_table("sorted.xlsx") == table


def test_best_fit_and_strict():
    assert run("learn", CONFLICTS, "--json")["overruled"] == ["Smart parking", "School kitchens"]
    assert "cannot all hold" in run("learn", CONFLICTS, "--strict", code=1)
    assert "points" in run("learn", CLEAN, "--additivity", "1")


def test_formula_sizes_and_dimacs(tmp_path):
    assert "pairwise separation" in run(
        "learn", CLEAN, "--method", "separation", "--dimacs", "formula.cnf", "--weights"
    )
    assert "\np cnf " in (tmp_path / "formula.cnf").read_text()


def test_questions():
    assert run("possible", CLEAN, "--json")["Skate park"]["possible"] == ["★", "★★"]
    assert run("possible", CLEAN, "--thresholds", "--json")["★★"]["Jobs"] == ["always", "never"]
    assert run("next", CLEAN, "--json") == ncs_core.next_questions(ncs_core.read_table(CLEAN))
    assert "Ring road gets ★, the lowest" in run("explain", CLEAN, "Ring road")
    assert "yet has fewer stars" in run("conflicts", CONFLICTS)
    assert "In every one: School kitchens." in run("repairs", CONFLICTS)
    assert sum(run("portfolio", CLEAN, "--budget", "Cost (k€)", "800", "--json")["counts"][2:]) == 3
    assert "Flood wall" in run("portfolio", CLEAN, "--budget", "Cost (k€)", "800", "--why", "Flood wall")
    assert len(run("families", CLEAN, "--json")) == 10


def test_a_saved_model_is_answered_for_in_its_own_family(tmp_path):
    (tmp_path / "t.csv").write_text("P,a,b,Rating\nscale,max,max,\nw,3,1,**\nx,2,1,*\ny,2,2,**\nz,1,2,*\nnew,1,3,\n")
    run("learn", "t.csv", "--veto", "-o", "m.json")
    assert ncs_core.load_model("m.json").tolerated
    answer = run("possible", "t.csv", "--model", "m.json", "--json")
    assert answer == run("possible", "t.csv", "--veto", "--json")
    assert run("sort", "m.json", "t.csv", "--json")["new"] in answer["new"]["possible"]
    assert "There is no conflict" in run("conflicts", "t.csv", "--model", "m.json")


def test_the_command_and_the_report_are_equally_sure(tmp_path):
    run("report", CONFLICTS, "-o", "report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    note, *lines = run("possible", CONFLICTS).splitlines()
    assert note in report and len(lines) == 5
    assert all(line.partition(": ")[2].partition(", because")[0] in report for line in lines)


def test_no_arbitrary_rule_is_reported_for_a_table_without_ratings(tmp_path):
    (tmp_path / "new.csv").write_text("Project,a,Rating\nscale,max,* < **\nx,1,\ny,2,\n")
    assert "Rate a few projects" in run("report", "new.csv", "-o", "report.html", code=2)
    assert run("possible", "new.csv", "--json")["x"]["possible"] == ["★", "★★"]


def test_what_if():
    run("learn", CLEAN, "-o", "model.json")
    change = run("what-if", CLEAN, "--model", "model.json", "--rating", "Ring road", "***", "--json")
    assert (change["moved"], change["broken"]) == ([], ["Ring road"])
    run("what-if", CLEAN, "--threshold", "Jobs", "***", "1", "--enough", "Jobs", "-o", "other.json")
    assert set(run("sort", "other.json", CLEAN, "--json").values()) == {"★★★"}


def test_constraints_file(tmp_path):
    (tmp_path / "beliefs.json").write_text('[{"kind": "quota", "category": "***", "at_most": 7}]')
    assert len(run("learn", CLEAN, "--constraints", "beliefs.json", "--json")["overruled"]) == 1


def test_studies_are_recovered_and_reported(tmp_path):
    Store().create("someone", Study.introductory())
    assert [each["name"] for each in run("studies", "--json")] == ["The introductory example"]
    run("studies", "1", "-o", "study.json")
    run("report", "study.json", "-o", "report.html")
    assert "a at least 7 and d at least 8" in (tmp_path / "report.html").read_text(encoding="utf-8")
    run("report", CLEAN, "-o", "report.xlsx")
    assert ncs_core.read_table("report.xlsx") == ncs_core.read_table(CLEAN)


def test_lincs_round_trip():
    run("to-lincs", CLEAN, "-o", "lincs")
    rated, unrated = (
        run("sort", "lincs/model.yml", f"lincs/{name}.csv", "--problem", "lincs/problem.yml", "--json")
        for name in ("alternatives", "unrated")
    )
    assert (len(rated), len(unrated)) == (20, 5)
    assert (
        rated | unrated == ncs_core.learn(ncs_core.read_table(CLEAN)).model.assign(ncs_core.read_table(CLEAN)).to_dict()
    )


def test_generate_and_experiment():
    run("generate", "--ratings", "40", "--criteria", "4", "--noise", "0.1", "-o", "table.csv", "--model", "hidden.json")
    assert ncs_core.load_model("hidden.json").overrules(ncs_core.read_table("table.csv")).sum() == 4
    run("experiment", "--ratings", "8,16", "--criteria", "3", "--iterations", "2", "--workers", "1", "-o", "runs.csv")
    assert pd.read_csv("runs.csv").groupby("method").size().to_dict() == {"auto": 4, "coalitions": 4, "separation": 4}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["learn", "bad.csv"], "oops"),
        (["learn", "absent.csv"], "does not exist"),
        (["learn", CLEAN, "--method", "mip"], "additivity=1"),
        (["learn", CLEAN, "--time-limit", "0"], "time limit"),
        (["learn", CLEAN, "--constraints", "bad.csv"], "damaged"),
        (["learn", CLEAN, "-o", "no/such/folder.json"], "there is no folder"),
        (["learn", "bad.csv", "-o", "bad.csv"], "overwritten"),
        (["sort", "bad.csv", CLEAN], "model"),
        (["explain", CLEAN, "Nobody"], "Nobody"),
        (["report", CLEAN, "-o", "report.pdf"], ".html"),
        (["studies", "7"], "no study"),
        (["generate", "--criteria", "0"], "criteria"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(tmp_path, words, message):
    (tmp_path / "bad.csv").write_text("Project,a,Rating\nscale,max,\nx,1,*\ny,oops,**\n")
    assert message in run(*words, code=2)


def test_no_output_replaces_an_input(tmp_path):
    run("learn", CLEAN, "-o", "m.json")
    (tmp_path / "beliefs.json").write_text("[]")
    before = (tmp_path / "m.json").read_bytes()
    for words in (
        ["learn", CLEAN, "--model", "m.json", "-o", "./m.json"],
        ["what-if", CLEAN, "--against", "m.json", "-o", "m.json"],
        ["what-if", CLEAN, "--constraints", "beliefs.json", "-o", "beliefs.json"],
        ["generate", "-o", "same.csv", "--model", "same.csv"],
    ):
        assert "would be overwritten" in run(*words, code=2)
    assert (tmp_path / "m.json").read_bytes() == before


def test_scales_and_encoding(tmp_path):
    (tmp_path / "t.csv").write_bytes("Projekt;Koszt;Typ;Rating\nŻłobek;1;A;**\nb;2;B;*\n".encode("cp1250"))
    assert "--scale" in run("learn", "t.csv", code=2)
    words = ["--encoding", "cp1250", "--scale", "Koszt", "min", "--scale", "Typ", "ignore"]
    assert "Koszt at most" in run("explain", "t.csv", "Żłobek", *words)


def test_a_long_answer_is_cut_short_and_weights_are_just_said():
    run("generate", "--criteria", "24", "--ratings", "60", "-o", "t.csv", "--model", "m.json")
    table = ncs_core.read_table("t.csv")
    text = run("explain", "t.csv", table.names[table.lowest.argmin()], "--model", "m.json", "--time-limit", "2")
    assert text.count("\n  - ") == 5 and "more" in text
    assert "already in weights" in run("learn", "t.csv", "--model", "m.json", "--weights")


def test_learn_says_how_sure_and_takes_a_preference():
    text = run("learn", CLEAN, "-o", "model.json")
    assert "On new projects it should be right about" in text.splitlines()[1]
    assert "plausible ranges" in text
    assert run("learn", CLEAN, "--prefer", "shortest", "--json")["size"] == 4
    assert run("learn", CLEAN, "--model", "model.json", "--follow") == text
    assert "--model" in run("learn", CLEAN, "--follow", code=2)
    assert [len(each["overruled"]) for each in run("shorter", CONFLICTS, "--json")][-1] == 2


def test_many_conflicts_give_suspects_in_place_of_repairs():
    ncs_core.write_table(draw(plant(4, 3), 80, noise=0.15), "noisy.csv")
    lines = run("repairs", "noisy.csv").splitlines()
    assert lines[0].endswith("The likeliest slips come first:")
    assert len(lines) - 1 == len(run("learn", "noisy.csv", "--json")["overruled"])
    assert run("repairs", "noisy.csv", "--whole").startswith("1. ")
