import json
import math
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ncs_core.constraints import Coalition, Limit, Quota, Required, Threshold
from ncs_core.errors import InputError
from ncs_core.examples import example
from ncs_core.formats import lincs_files
from ncs_core.learning import Settings
from ncs_core.model import Model, model_to_json
from ncs_core.problem import Criterion, Direction, Table
from ncs_core.room.votes import Ballots, Vote
from ncs_core.study import Standing, Study
from ncs_core.study.changes import Scenario, SetCoalition, SetPoints, SetRating, SetRule, SetScore, SetThreshold
from ncs_core.study.dossier import Dossier
from ncs_core.study.file import study_from_json, study_to_json
from ncs_core.study.reasons import Reason
from ncs_core.study.record import Entry, folded
from ncs_core.study.uploads import Upload, open_files
from ncs_core.tables import table_csv
from ncs_core.upsets import Roots

SAMPLE, SECOND, LATEST = ((Path(__file__).parents[1] / f"samples/format-{n}.ncs.json").read_bytes() for n in (1, 2, 3))

texts = st.text(min_size=1, max_size=6)
numbers = st.floats(allow_nan=False, allow_infinity=False)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


def distinct(least, most):
    return st.lists(texts, min_size=least, max_size=most, unique_by=lambda text: text.strip().casefold()).map(tuple)


@st.composite
def studies(draw):
    names, categories, (extra, *headers) = draw(distinct(0, 4)), draw(distinct(2, 4)), draw(distinct(2, 4))

    def column(cells):
        return draw(st.lists(cells, min_size=len(names), max_size=len(names)))

    criteria = [Criterion(name, draw(st.sampled_from([Direction.MAX, Direction.MIN]))) for name in headers[:-1]]
    criteria.append(Criterion(headers[-1], levels=("low", "high")))
    scores = [column((st.sampled_from([0, 1]) if each.levels else numbers) | st.just(math.nan)) for each in criteria]
    table = Table.of(criteria, np.array(scores, dtype=float).T, categories, names=names)
    labels = st.sampled_from(categories)
    table = table.with_ratings(dict(zip(names, column(st.none() | st.tuples(labels, labels)), strict=True)))
    table = replace(
        table,
        locked=np.array(column(st.booleans()), dtype=bool) & table.rated,
        confidence=np.array(column(st.integers(1, 999))) / 100,
        extras={extra: tuple(column(st.text(max_size=4)))},
    )
    profile = tuple(each.span(1.0 if each.levels else draw(numbers)) for each in criteria)
    upset = Roots.of(len(criteria), draw(st.lists(st.integers(0, 2 ** len(criteria) - 1), max_size=3)))
    model = Model(table.criteria, categories, (profile,) * (len(categories) - 1), (upset,) * (len(categories) - 1))
    constraints = [
        Threshold(headers[-1], categories[1], at_least="high", locked=True),
        Coalition(tuple(headers), False),
        Required(headers[0], category=categories[-1]),
        Quota(categories[1], at_most=draw(numbers), weight=extra, group=(extra, draw(texts))),
    ]
    chosen = Settings(time_limit=draw(st.sampled_from([0.5, math.inf])), seed=draw(st.integers(0, 2**63 - 1)))
    study = Study(draw(texts), table, chosen, tuple(draw(st.lists(st.sampled_from(constraints), unique=True))))
    study = study.with_limits([Limit(at_least=draw(numbers))])
    changes = [
        SetScore(draw(texts), extra, draw(texts)),
        SetRating(draw(texts), draw(st.none() | st.tuples(labels, labels))),
        SetThreshold(extra, categories[1], "never", veto=True),
        SetCoalition(tuple(headers), None, False),
        SetPoints(tuple(headers), ((1, 2), (3,))),
        SetRule(model),
    ]
    study = replace(study, scenarios=(Scenario(draw(texts), tuple(draw(st.lists(st.sampled_from(changes))))),))
    return draw(st.sampled_from([study, study.with_model(model), study.with_model(model).afresh()]))


@settings(max_examples=60)
@given(studies(), st.lists(texts, unique=True, max_size=2), texts)
def test_a_study_reads_back_the_same(study, members, text):
    ballots = Ballots(
        tuple(members),
        tuple(Vote(name, text, 2, text, True, text) for name in members),
        dict.fromkeys(members, (text,)),
    )
    study = replace(study, earlier={text: ({text: text},)}, template=text, reasons=(Reason(text, text, text),))
    dossier = Dossier(study, ballots, (Entry(text, text, changed=(text,), reason=text),))
    dossier = dossier.approved("Final") if study.model else dossier
    assert study_from_json(study_to_json(dossier)) == dossier


@pytest.mark.parametrize(
    "keywords",
    [
        {"completion": "max", "variant": "ncs", "veto": True},
        {"completion": "solver", "method": "coalitions"},
        {"additivity": 2},
        {"additivity": 1, "method": "mip"},
        {"strict": True},
    ],
)
def test_a_learned_result_reads_back_the_same(keywords):
    study = Study("Conflicts", example("committee-conflicts").take(range(13)), Settings(**keywords))
    study = study.with_result(study.solve())
    assert study_from_json(study_to_json(Dossier(study))).study == study


@settings(max_examples=300)
@given(st.data())
def test_a_changed_file_gives_a_usable_study_or_an_input_error(data):
    parent = document = json.loads(data.draw(st.sampled_from([SAMPLE, SECOND, LATEST])))
    while True:
        key = data.draw(st.sampled_from(list(parent) if isinstance(parent, dict) else range(len(parent))))
        if not (isinstance(parent[key], dict | list) and parent[key] and data.draw(st.integers(0, 7))):
            break
        parent = parent[key]
    if data.draw(st.integers(0, 4)):
        parent[key] = data.draw(json_values)
    else:
        del parent[key]
    with suppress(InputError):
        study = (dossier := study_from_json(json.dumps(document))).study
        assert (
            dossier.source
            and study.voting(dossier.ballots).comments is not None
            and len(folded(dossier.record)) <= len(dossier.record)
        )
        assert study_from_json(study_to_json(dossier)).study.table == study.table
        assert all(study.trial.after(each.changes).model.checked() for each in study.scenarios)
        assert study.model is None or study.result.overruled == study.with_model(study.model).result.overruled


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SAMPLE[:900], "damaged"),
        (b"\xff\x00", "damaged"),
        (b"[" * 100_000, "damaged"),
        (b'{"format": "ncs-model"}', "not a study file"),
        (b'{"format": "ncs-study", "version": 4}', "Upgrade"),
        (SAMPLE.replace(b'"status":"exact"', b'"status":"optimal"'), "does not rate the projects as the file says"),
        (SAMPLE.replace(b'"criterion":"d"', b'"criterion":"z"'), "a constraint names something"),
    ],
    ids=range(7),
)
def test_a_bad_file_gets_a_clear_message(content, message):
    with pytest.raises(InputError, match=message):
        study_from_json(content)


def has_the_cells_of(table, other):
    return table.to_frame()[other.to_frame().columns].equals(other.to_frame())


def test_format_1_still_opens(intro):
    study = (dossier := study_from_json(SAMPLE)).study
    assert study.settings.prefer == "closest"
    assert (study.name, study.model, study.constraints[0]) == ("Format 1", intro.model, Required("d"))
    assert study.table.rating_label(0) == "★★ or better"
    trial = study.trial.after(study.scenarios[0].changes)
    assert has_the_cells_of(trial.table, intro.table) and (trial.model, trial.skipped) == (intro.model, ())
    assert (study.fixed, study.limits) == (True, (Limit(at_most=12.5, weight="a"),))
    assert (study.voting().labels("p1"), dossier.ballots.members) == ({"Ann": "★★"}, ("Ann", "Bo"))


def test_old_votes_on_an_unrated_project_leave_the_rule_as_it_was_and_hidden_ones_stay_hidden(intro):
    document = json.loads(SAMPLE)
    document["tables"][0]["lowest"][1] = document["tables"][0]["highest"][1] = -1
    document["study"]["result"]["ratings"] -= 1
    document["votes"] = {"cast": {"Ann": {"p2": "★★★", "p3": "★"}}, "revealed": ["p2"]}
    dossier = study_from_json(json.dumps(document))
    study = dossier.study
    assert (study.model, study.result.overruled, study.table.decision_label(1)) == (intro.model, ["p2"], "")
    assert study.voting(dossier.ballots).hidden == [Vote("Ann", "p3", 1, "★")]
    assert study_from_json(study_to_json(dossier)) == dossier


def test_format_3_still_opens():
    dossier = study_from_json(LATEST)
    voting = dossier.study.voting(dossier.ballots)
    assert (voting.labels("p1"), voting.aside("p1"), voting.projects_of("Bo")) == ({"Ann": "★★"}, ["Bo"], ["p1", "p2"])
    assert [(each.project, each.label) for each in voting.hidden] == [("p2", "★")]
    assert (voting.comments["p1"][0].comment, dossier.study.table.reviews["a"][0]) == (
        "Sound.",
        (("R1", "4"), ("R2", "6")),
    )
    assert (dossier.versions[0].name, dossier.changes) == ("Final", ["p3: b from 2 to 8"])
    assert [each.reason for each in folded(dossier.record).values() if each.reason] == ["A typing slip."]


def test_format_2_still_opens():
    study = (dossier := study_from_json(SECOND)).study
    assert (study.fixed, dossier.ballots) == (True, study_from_json(SAMPLE).ballots)
    assert [each.kind for each in study.scenarios[1].changes] == ["score", "rating", "threshold", "points", "coalition"]
    assert study.trial.after(study.scenarios[1].changes).model.describe().count("d at least 8.5") == 1


def test_a_format_1_scenario_follows_the_renames_made_since_and_keeps_what_was_removed(intro):
    document = json.loads(SAMPLE)
    theirs = document["tables"][1]
    theirs["criteria"][1]["name"] = "old b"
    theirs["names"][0] = "old p1"
    for key, value in {"names": "gone", "lowest": 2, "highest": 2, "locked": False, "confidence": 1}.items():
        theirs[key].append(value)
    for column in theirs["scores"]:
        column.append(9)
    scenario = document["study"]["scenarios"][0]
    scenario["model"] = json.loads(json.dumps(scenario["model"]).replace('"b"', '"old b"'))
    study = study_from_json(json.dumps(document)).study
    trial = study.trial.after(study.scenarios[0].changes)
    assert trial.model == intro.model and has_the_cells_of(trial.table, intro.table)
    assert trial.skipped == (*(SetScore("gone", name, "9") for name in "abcd"), SetRating("gone", ("★★★", "★★★")))


def test_the_introductory_example_of_format_1_still_follows_its_ratings(intro):
    document = json.loads(SAMPLE)
    document["study"]["name"] = intro.name
    assert study_from_json(json.dumps(document)).study.standing is Standing.EXAMPLE


def test_the_upload_box_tells_files_apart(intro, committee):
    model, table = model_to_json(committee.model).encode(), table_csv(committee.table)
    assert open_files({"projects.csv": table}, intro) == Upload("projects", table)
    assert open_files({"renamed.txt": SAMPLE}, committee).study.name == "Format 1"
    assert open_files({"m.json": model, "next.csv": table}, intro) == Upload("next", table, committee.model)
    study = open_files({"m.json": model}, committee).study
    assert (study.fixed, study.model, study.table) == (True, committee.model, committee.table)
    study = open_files(
        {name: text.encode() for name, text in lincs_files(intro.table, intro.model).items()}, intro
    ).study
    assert study.model.describe() == intro.model.describe()
    assert open_files({"m.json": model}, intro).content == table_csv(intro.table)
    with pytest.raises(InputError, match="one table"):
        open_files({"a.csv": table, "b.csv": table}, intro)
