import io
import re
import shutil
import subprocess
from dataclasses import replace

import docx
import numpy as np
import openpyxl
import pytest

import ncs_core as ncs
from ncs_core.letters import letter_files, letters_of
from ncs_core.model.edits import with_veto
from ncs_core.study import Study, actions, panel_actions
from ncs_core.study.dossier import Dossier
from ncs_core.study.reasons import Reason
from tests.panel.simulated import PANEL, POLICY

TABLE = PANEL.with_ratings({"P26-02": "fund", "P26-03": ("reserve", "fund with priority")})


@pytest.fixture(scope="module")
def model():
    return ncs.learn(PANEL, constraints=POLICY).model


def test_each_letter_is_true_of_its_own_project_and_names_nobody_else(model):
    marks = {label: profile[0].low for label, profile in zip(model.categories[1:], model.profiles, strict=True)}
    for row, letter in enumerate(ncs.compose_letters(TABLE, model)):
        text, scores = letter.text, dict(zip((each.name for each in TABLE.criteria), TABLE.scores[row], strict=True))
        assert set(re.findall(r"P26-\d+|Member \w|R\d", text)) == {letter.project}
        if letter.departs:
            continue
        assert letter.decision == model.assign(TABLE)[letter.project]
        for field, reaches in (("met", True), ("missed", False)):
            for name, score, mark in re.findall(
                r"(?:on|,|and) ([A-Z][a-z ]+) \(score ([\d.]+), threshold ([\d.]+)\)", letter.fields[field]
            ):
                assert (float(score), float(score) >= float(mark)) == (scores[name], reaches) and float(
                    mark
                ) in marks.values()
        moves = {name: float(to) for to, name in re.findall(r"([\d.]+) on ([A-Z][a-z ]+) instead", text)}
        level = TABLE.category(letter.decision)
        assert bool(moves) == (level < 3)
        for spared in (None, *moves) if moves else ():
            better = scores | {name: to for name, to in moves.items() if name != spared}
            assert (model.sort(np.array([list(better.values())]))[0] > level) == (spared is None)


def test_a_departure_gives_the_committees_reason_and_never_the_rules(model):
    lacking, given = (
        ncs.compose_letters(TABLE, model, reasons=reasons) for reasons in ({}, {"P26-02": "It is urgent."})
    )
    assert [each.project for each in lacking if each.lacks_reason] == ["P26-02"]
    assert not any(each.lacks_reason for each in given)
    assert "“fund”" in given[1].text and "It is urgent." in given[1].text
    assert not re.search("rule|threshold|reject", given[1].text)


def test_a_reason_serves_only_its_decision_and_asks_before_naming_others(model):
    study = Study("Panel", TABLE).with_model(model)
    edit = panel_actions.give_reason(study, Reason("P26-02", "fund", "P26-02 beats P26-01."), TABLE.names)
    assert edit.objections == ("This names P26-01, and the applicant will read it.",)
    assert not letters_of(Dossier(edit.study), budget=ncs.Budget())[1].lacks_reason
    assert letters_of(Dossier(actions.rate(edit.study, "P26-02", "reserve").study), budget=ncs.Budget())[1].lacks_reason


def test_a_reason_outlasts_a_rename_after_approval_but_not_the_departure_itself(model):
    study = panel_actions.give_reason(
        Study("Panel", TABLE).with_model(model), Reason("P26-02", "fund", "Urgent.")
    ).study
    dossier = Dossier(study).approved("Final")
    dossier = replace(dossier, study=study.with_table(replace(TABLE, names=("P26-01", "New", *TABLE.names[2:]))))
    assert letters_of(dossier.as_approved(dossier.version()), budget=ncs.Budget())[1].reason == "Urgent."
    scores = TABLE.scores.copy()
    scores[1] = 3.5
    letter = letters_of(Dossier(study.with_table(replace(TABLE, scores=scores))), budget=ncs.Budget())[1]
    assert (letter.decision, letter.departs, letter.reason) == ("fund", False, "")
    assert "at least 1 of Regional benefit and Dissemination" in letter.text


def test_a_letter_says_when_the_budget_left_its_project_out(model):
    study = actions.set_budget(Study("Panel", TABLE).with_model(model), "Requested (k€)", 1000).study
    chosen = ncs.select_portfolio(model, TABLE, study.limits).selected
    for letter in letters_of(Dossier(study), budget=ncs.Budget()):
        assert ("among the projects selected" in letter.text) == (letter.project in chosen)
        assert ("could not be selected" in letter.text) == (
            letter.project not in chosen and letter.decision != "reject"
        )


def test_vetoes_and_missing_scores_are_put_in_words(intro):
    model = with_veto(intro.model, 1, 2, intro.table.criteria[2].span(4.5))
    table = (
        intro.table.with_ratings(dict.fromkeys(intro.table.names))
        .with_score("p1", "d", np.nan)
        .with_score("p1", "c", 1)
    )
    assert "d (no score, threshold 2)" in ncs.compose_letters(table, model)[0].text
    text = ncs.compose_letters(table.with_score("p1", "d", 9).with_score("p1", "a", 9), model)[0].text
    assert "excludes ★★★ where c is below 4.5" in text and "4.5 on c instead of 1" in text


@pytest.mark.parametrize(
    ("template", "message"),
    [("{decision} {reason} {Applicant}", "{Applicant}, which nothing fills"), ("{decision}", "needs {reason}")],
)
def test_a_template_that_cannot_serve_is_refused(model, template, message):
    with pytest.raises(ncs.InputError, match=message):
        ncs.compose_letters(TABLE, model, template=template)


def test_files_keep_users_text_as_text_and_hold_an_unfinished_letter_apart(model, tmp_path):
    table = replace(TABLE.take(range(4)), names=("=1+1 <b>{met}", "../up", "CON", "con"))
    letters = ncs.compose_letters(table, model, template="To { district }:\n{Project}\r\n\r\n{reason}\n\n{decision}")
    files = letter_files(letters)
    names = ["letters/1-1-b-met.docx", "lacking-a-reason/up.docx", "letters/CON-2.docx", "letters/con-3.docx"]
    assert list(files) == [*names, "mail-merge.xlsx"]
    assert [each.text for each in docx.Document(io.BytesIO(files[names[0]])).paragraphs] == [
        "To East:\n=1+1 <b>{met}",
        "“reserve”",
    ]
    ready, apart = openpyxl.load_workbook(io.BytesIO(files["mail-merge.xlsx"]))
    assert [(cell.value, cell.data_type) for cell in ready["C"]][1:] == [
        (name, "s") for name in (table.names[0], "CON", "con")
    ]
    assert apart["C2"].value == "../up"
    ncs.write_letters(letters, tmp_path / "out")
    with pytest.raises(ncs.InputError, match="not an empty folder"):
        ncs.write_letters(letters, tmp_path / "out")


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not on PATH")
def test_a_word_processor_opens_a_letter(model, tmp_path):
    letter = ncs.compose_letters(TABLE, model)[0]
    path = ncs.write_letters([letter], tmp_path / "out")[0]
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", "txt:Text (encoded):UTF8", "--outdir", tmp_path, path],
        check=True,
    )
    assert (tmp_path / "P26-01.txt").read_text("utf-8-sig").split() == letter.text.split()


def test_a_members_comment_is_in_no_letter_or_mail_merge(model):
    table = ncs.join_table(TABLE, io.StringIO("Proposal,Rating: Cy,Comment: Cy\nP26-02,fund,I distrust them\n"))
    assert "I distrust them" in table.extras["Comment: Cy"]
    merge = openpyxl.load_workbook(io.BytesIO(letter_files(ncs.compose_letters(table, model))["mail-merge.xlsx"]))
    cells = {cell for page in merge for row in page.values for cell in row}
    assert "P26-02" in cells and not any("distrust" in cell for cell in cells if cell)
    with pytest.raises(ncs.InputError, match="nothing fills"):
        ncs.compose_letters(table, model, template="{decision} {reason} {Comment: Cy}")
