import json
import shlex
from pathlib import Path

import docx
from click.testing import CliRunner

import ncs_core
from ncs_core.cli import ncs
from tests.panel.simulated import FILES, POLICY


def run(line, code=0):
    ended = CliRunner().invoke(ncs, shlex.split(line.replace("@", f"{FILES.as_posix()}/panel-")))
    assert ended.exit_code == code, ended.output
    return ended.stderr if code else ended.stdout


def test_from_the_panels_files_to_the_letters_and_next_year(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("policy.json").write_text(json.dumps(list(map(vars, POLICY))))
    assert "7 members" in run("join @reviews.csv @members.csv --constraints policy.json -o a.json")
    assert json.loads(run("reviews a.json --json"))[0]["project"] == "P26-02"
    assert [each["Member"] for each in json.loads(run("members a.json --json")) if each["tendency"]] == ["Member D"]
    plan = json.loads(run("agenda @members.csv --constraints policy.json --adopt agreed.json --json"))
    assert ncs_core.load_study("agreed.json").study.table.decided.sum() == len(plan["agreed"]) > 15
    assert "no approved version" in run("next-round a.json @next-year.csv -o next.json", 2)
    run("approve a.json Final --by Chair -o b.json")
    run("rate b.json --set P26-01 reject --reason 'Withdrawn.' -o c.json")
    record = run("record c.json")
    assert "Chair: Approved the version “Final”." in record and "Reason: Withdrawn." in record
    assert "  - P26-01: rating from reserve to reject" in record

    lacking = ncs_core.load_study("b.json").study.result.overruled
    assert run(f"letters c.json --reason {lacking[0]} 'Out of scope.' -o out").count("P26-") == len(lacking) - 1
    assert sorted(path.stem for path in Path("out/lacking-a-reason").iterdir()) == lacking[1:]
    text = "\n".join(each.text for each in docx.Document("out/letters/P26-01.docx").paragraphs)
    assert "decision is: “reserve”" in text and "Version “Final”" in text

    run("next-round c.json @next-year.csv -o next.json")
    later = ncs_core.load_study("next.json").study
    assert (later.model, later.constraints) == (ncs_core.load_study("b.json").study.model, tuple(POLICY))
    assert run("compare b.json next.json --pool both.json").startswith("One rule fits both rounds about as well as two")
    assert ncs_core.load_study("both.json").study.result.ratings == 50
