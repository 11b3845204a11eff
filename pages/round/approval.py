"""Freeze a version, and see what has changed since."""

from functools import partial

import streamlit as st

from ncs_core.analysis import standing
from ncs_core.model import Model
from ncs_core.server.desk import Desk
from ncs_core.store.store import Saved
from ncs_core.study import Study
from ncs_core.study.dossier import Dossier, Version
from ncs_core.study.study import LONGEST_NAME
from ncs_core.text import counted, listed, quoted, some_of
from pages.common import bound, session, work
from pages.common.downloads import report_download
from pages.common.widgets import escape_markdown, show_rows, show_rule
from pages.room.buttons import in_room, rooms


def show_approval() -> None:
    model, desk = work.current_model(), session.desk()
    dossier = desk.approvals()
    latest, changes = dossier.version(), dossier.changes
    left, right = st.columns(2, gap="large")
    with left:
        if latest is None:
            st.header("No version is approved yet", anchor=False)
        elif changes:
            st.header(f"{counted(len(changes), 'difference')} from “{escape_markdown(latest.name)}”", anchor=False)
            _show_differences(latest, dossier.study, changes)
        else:
            st.header(f"This is the approved version “{escape_markdown(latest.name)}”", anchor=False)
        if model and (latest is None or changes):
            _ask(desk, model, len(dossier.versions))
        elif not (model or desk.study.due):
            st.info("There is no rule to approve yet.")
        for version in reversed(dossier.versions):
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                st.markdown(escape_markdown(f"{version} at {version.when:%H:%M}, by {version.who}"), width="stretch")
                whole = partial(_as_approved, desk, desk.saved, version)
                report_download(f"{desk.study.name} {version.name}", whole, key=version.name)
    with right:
        if model:
            show_rule(model, latest.model if latest and latest.model.matches_columns(desk.study.table) else None)


def _as_approved(desk: Desk, saved: Saved, version: Version) -> Dossier:
    return desk.dossier(saved).as_approved(version)


def _decisions(study: Study) -> dict[str, str]:
    table = study.table
    levels = standing(study.model, table).tolist() if study.model else []
    return {name: table.categories[level] for name, level in zip(table.names, levels, strict=False)}


def _show_differences(version: Version, study: Study, changes: list[str]) -> None:
    was, now = _decisions(version.study), _decisions(study)
    if moved := [f"{name} from {was[name]} to {label}" for name, label in now.items() if was.get(name, label) != label]:
        st.markdown(f":red[**Decisions that differ:**] {escape_markdown(some_of(moved, 8))}.")
    show_rows({"Since the approval": changes}, 200)


def _ask(desk: Desk, model: Model, earlier: int) -> None:
    study, table = desk.study, desk.study.table
    overruled = model.overrules(table)
    facts = {
        "Rated by the committee": table.decided.sum(),
        "Of those, against the rule, so that their letters need a reason": (overruled & table.decided).sum(),
        "Left to the rule": (~table.decided).sum(),
        "Of those, against the members' median": (overruled & table.provisional).sum(),
        "Votes that are still hidden, and do not count": len(study.voting(in_room(rooms.ballots)()).hidden),
    }
    st.markdown("\n".join(f"- {fact}: **{count:,}**" for fact, count in facts.items() if count))
    if unreached := sorted(set(standing(model, table).tolist()) - set(model.sort(table.scores).tolist())):
        labels = escape_markdown(listed((quoted(table.categories[level]) for level in unreached), "or"))
        st.warning(f"The rule gives {labels} to no project, although the committee did. Look at **Conflicts** first.")
    with st.form(f"approve-{earlier}"):
        name = st.text_input(
            "The version's name", f"Revision {earlier}" if earlier else "Final", max_chars=LONGEST_NAME
        )
        st.caption("It freezes the table, the ratings and the rule. You can go on editing, and approve again.")
        bound.submit("Approve", partial(in_room(desk.store.approve), study, name), type="primary")
