"""The letters: the reasons that they lack, the template, a preview, and the files."""

import html
from functools import partial

import streamlit as st

from ncs_core.budget import Budget
from ncs_core.errors import InputError
from ncs_core.letters import Letter, letter_files, letters_of, mail_merge
from ncs_core.letters.template import FIELDS, STANDARD, checked_template, column_fields
from ncs_core.saving import zipped
from ncs_core.server.desk import Desk
from ncs_core.study import panel_actions
from ncs_core.study.dossier import Dossier, Version
from ncs_core.study.reasons import Reason
from ncs_core.study.record import reason_for
from ncs_core.study.renaming import Renames
from ncs_core.text import counted, listed, quoted, some_of
from pages.answers.opening import study_with_model
from pages.common import bound, session, work
from pages.common.downloads import download
from pages.common.widgets import escape_markdown

_AS_IT_STANDS = "The study as it stands"


def show_letters() -> None:
    left, right = st.columns(2, gap="large")
    with left:
        top = st.container()
        desk, version = session.desk(), _chosen_version()
        dossier, files = _as_of(desk, version), partial(_fresh_letters, desk, desk.saved.id, version)
        letters = work.answer(letters_of, dossier, label="Drafting the letters")
        lacking = [each.project for each in letters or () if each.lacks_reason]
        with top:
            if letters:
                lack = (
                    f"{len(lacking):,} still {'lacks' if len(lacking) == 1 else 'lack'} a reason"
                    if lacking
                    else "all ready"
                )
                st.header(f"{counted(len(letters), 'letter')}, {lack}", anchor=False)
        with st.container(key="lacking"):
            if lacking:
                st.warning(
                    f"The committee departed from the rule on {escape_markdown(some_of(lacking, 12))}. "
                    "Until each has its reason, its letter is kept apart from the others."
                )
        with st.container(horizontal=True):
            if letters:
                download(
                    "Word letters (zip)", dossier.study.name, "-letters.zip", lambda: zipped(letter_files(files()))
                )
                download("Mail merge (xlsx)", dossier.study.name, "-mail-merge.xlsx", lambda: mail_merge(files()))
        _edit_template(dossier)
    with right:
        if letters:
            _show_one(letters, lacking)


def _as_of(desk: Desk, version: Version | None) -> Dossier:
    return desk.approvals().as_approved(version) if version else desk.approvals()


def _fresh_letters(desk: Desk, number: int, version: Version | None) -> list[Letter]:
    """A download may come before the page is drawn again, and must have the reason that was just typed."""
    if desk.saved.id != number:
        raise InputError("These letters were for a study that is no longer open.")
    return letters_of(_as_of(desk, version), budget=Budget(desk.study.settings.time_limit))


def _chosen_version() -> Version | None:
    desk = session.desk()
    dossier = desk.approvals()
    if not (latest := dossier.version()):
        st.info("These letters say that they are drafts. Approve a version first, under **Approve**.")
    else:
        choices = {str(each): each for each in reversed(dossier.versions)}
        changes = dossier.changes
        options = [*choices, *([_AS_IT_STANDS] if changes else [])]
        chosen = st.selectbox("The letters come from", options, key=f"letters-of-{desk.saved.id}-{len(choices)}")
        if changes and choices.get(chosen) == latest:
            st.caption(f"They leave out the {counted(len(changes), 'difference')} since then.")
        if chosen in choices:
            return choices[chosen]
    study_with_model()
    return None


def _edit_template(dossier: Dossier) -> None:
    study, act = dossier.study, session.actor()

    def save(text: str) -> None:
        act(panel_actions.set_template, checked_template(text, study.table))

    with st.expander("The template"):
        st.text_area(
            "Template",
            **bound.text("template", study.template or STANDARD, save),
            height=330,
            label_visibility="collapsed",
        )
        fields = [
            *(f"{{{name}}} {what}" for name, what in FIELDS.items()),
            *(f"{{{name}}}" for name in column_fields(study.table)),
        ]
        st.caption(escape_markdown(f"It is saved when you leave the box. The fields: {listed(fields)}."))
        if study.template:
            bound.action("Use the standard one", panel_actions.set_template, None)


def _show_one(letters: list[Letter], lacking: list[str]) -> None:
    desk = session.desk()
    by_name = {each.project: each for each in sorted(letters, key=lambda each: not each.departs)}
    place: dict[str, str] = st.session_state.setdefault(f"letter-{desk.saved.id}", {})
    if place.get("project") not in by_name:
        place["project"] = (lacking or list(by_name))[0]
    letter, names, show = by_name[place["project"]], list(by_name), partial(place.__setitem__, "project")
    st.selectbox(
        "The letter on",
        names,
        names.index(letter.project),
        lambda name: f"{name}: {by_name[name].decision}" + (" (lacks a reason)" if by_name[name].lacks_reason else ""),
        key=bound.value(("letter", letter.lacks_reason), letter.project, show),
    )
    if letter.departs:
        _ask_reason(letter)
        if ahead := [name for name in lacking if name != letter.project]:
            bound.button(f"Next without a reason: {escape_markdown(ahead[0])}", show, ahead[0], type="primary")
    else:
        with st.expander("Add the committee's own words"):
            _ask_reason(letter)
    st.html(f'<div class="letter">{html.escape(letter.text)}</div>')


def _ask_reason(letter: Letter) -> None:
    desk, act, table = session.desk(), session.actor(), letter.table
    renames = Renames.between(table, desk.study.table)  # since the version was approved

    def give(text: str) -> None:
        reason = renames.followed(Reason(letter.project, letter.decision, text, letter.departs), desk.study.table)
        act(panel_actions.give_reason, reason, (*table.names, *table.members))

    label = f"Why {quoted(letter.decision)}" + (
        f", where the rule gives {quoted(letter.verdict)}" if letter.departs else ""
    )
    box = bound.text(("reason", letter.project, letter.decision, letter.departs), letter.reason, give)
    hint = "It is saved when you leave the box."
    st.text_area(escape_markdown(f"{label}? The applicant reads this."), **box, height=80, placeholder=hint)
    if letter.lacks_reason and (noted := reason_for(desk.dossier().record, letter.project)):
        st.caption(f"On the record: {escape_markdown(noted)}")
        bound.button("Use that reason", give, noted, name=letter.project)
