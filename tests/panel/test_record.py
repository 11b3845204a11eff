from dataclasses import replace

import pytest

from ncs_core.errors import InputError, StaleRevision
from ncs_core.report import html_report
from ncs_core.store import history
from ncs_core.study import actions
from ncs_core.study.actions import Edit
from ncs_core.study.differences import differences
from ncs_core.study.file import study_from_json, study_to_json
from ncs_core.study.record import folded, reason_for
from ncs_core.tables import remove_column


def rate(store, project, label):
    saved = store.apply("host", 1, lambda study: actions.rate(study, project, label))
    store.settle("host", 1, saved.study, saved.study.solve())
    return store.load("host", 1)


def test_the_record_only_grows_and_says_who_moved_and_why(store, committee):
    table = committee.table
    twin = replace(table.take([table.row("Night buses")]), names=("Twin",))  # it must move with Night buses
    committee = committee.with_table(table.followed_by(twin))
    store.create("host", committee := committee.with_result(committee.solve()))
    store.set_clerk("host", 1, "The chair")
    saved = rate(store, "Night buses", "★★")
    store.give_reason("host", 1, saved.entry, "Too <b>few</b> riders.")
    first = store.dossier("host", 1).record
    store.travel("host", 1, saved.revision, -1)
    rate(store, "Night buses", "★★★")
    dossier = study_from_json(study_to_json(store.dossier("host", 1)))
    assert dossier.record[: len(first)] == first
    rated, undone, _ = list(folded(dossier.record).values())[-3:]
    assert (rated.who, rated.line, rated.reason) == ("The chair", "Night buses rated ★★.", "Too <b>few</b> riders.")
    assert rated.changed[0] == "Night buses: rating from none to ★★"
    was, now = (each.model.assign(each.table) for each in (committee, saved.study))
    assert (
        set(rated.moved)
        == {f"{name} to {now[name]}" for name in was.index[was != now] if name != "Night buses"}
        != set()
    )
    assert (undone.line, undone.changed[0]) == (
        "Undone: Night buses rated ★★.",
        "Night buses: rating from ★★ to none",
    )
    assert (reason_for(first, "Night buses"), reason_for(dossier.record, "Night buses")) == (rated.reason, "")
    assert "Too &lt;b&gt;few&lt;/b&gt; riders." in html_report(dossier, time_limit=0.5)


def test_an_approved_version_outlasts_edits_undo_and_a_short_history(store, committee, monkeypatch):
    monkeypatch.setattr(history, "MOST_STEPS", 1)
    store.create("host", committee)
    approved = rate(store, "Night buses", "★★")
    with pytest.raises(StaleRevision):
        store.approve("host", 1, committee, "Final")
    store.approve("host", 1, approved.study, "Final")
    with pytest.raises(InputError, match="never replaced"):
        store.approve("host", 1, approved.study, "final")
    assert store.dossier("host", 1).source.startswith("Version “Final”, approved on")
    store.travel("host", 1, approved.revision, -1)
    for score in (1, 2, 3.25):
        store.apply("host", 1, lambda s, x=score: Edit(s.with_table(s.table.with_score("Ring road", "Impact", x)), ""))
    dossier = store.dossier("host", 1)
    assert (dossier.version().study.table, dossier.version().model) == (approved.study.table, approved.study.model)
    assert dossier.changes[0] == "Night buses: rating from ★★ to none" and dossier.changes[1].endswith("to 3.25")
    assert dossier.source == "Draft, not approved: it differs from the version “Final”"
    assert "Version “Final”, approved" in html_report(dossier.as_approved(dossier.version()), time_limit=0.5)


def test_each_kind_of_change_is_a_difference_and_sorting_is_none(intro):
    table = intro.table
    changed = {
        "p6: removed": table.take(range(5)),
        "p1: renamed to Tram": replace(table, names=("Tram", *table.names[1:])),
        "The column c: removed": remove_column(table, "c"),
        "p2: rating locked": table.with_lock("p2"),
        "p1: a from 5 to ?": table.with_score("p1", "a", float("nan")),
        "p3, members' ratings: Ann ★; Bo stands aside": table.with_votes({"Ann": {"p3": 0}, "Bo": {"p3": -2}}),
    }
    for line, edited in changed.items():
        assert differences(intro, intro.with_table(edited))[0] == line
    assert differences(intro, actions.set_budget(intro, "a", 9).study) == [
        "“The projects that are selected total at most 9 on a”: added"
    ]
    assert not differences(intro, actions.sort_projects(intro, "b").study)
