"""Who rates what, and ballots as Excel files for members who cannot reach the server."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from random import Random

import pandas as pd

from ncs_core.errors import InputError
from ncs_core.problem import ASIDE, MAX_MEMBERS, UNRATED, Criterion, Table
from ncs_core.problem.frames import COMMENT, STANDS_ASIDE, member_header, vote_labels
from ncs_core.room.votes import Ballots, Vote, Voting
from ncs_core.saving import file_stems, save_all
from ncs_core.tables import Sheet
from ncs_core.tables.export import FAINT, HEADING, new_workbook, write_text
from ncs_core.tables.joining import aligned
from ncs_core.tables.read import takes_frames
from ncs_core.tables.spelling import one_line, shielded
from ncs_core.tables.vocabulary import says_applicant
from ncs_core.text import counted

LONGEST_NAME = 40
LONGEST_COMMENT = 2000


def checked_name(name: str) -> str:
    if not 0 < len(name := one_line(name)) <= LONGEST_NAME:
        raise InputError(f"Give a name of 1 to {LONGEST_NAME} characters.")
    return name


def typed_names(text: str) -> list[str]:
    """A name a line. On a single line, commas or semicolons part them. Addresses in angle brackets are dropped."""
    text = re.sub(r"<[^<>\s]+@[^<>\s]+>", "", text).strip()
    parts = re.split(r"[\n;]" if re.search(r"[\n;]", text) else "[,\t]", text)
    names = [checked_name(name) for part in parts if (name := part.strip().partition("\t")[0].strip(' ,"'))]
    if not 0 < len(names) <= MAX_MEMBERS:
        raise InputError(f"Type the names of 1 to {MAX_MEMBERS} members, one a line.")
    return _distinct(names)


def _distinct(names: Iterable[str]) -> list[str]:
    spellings: dict[str, str] = {}
    return list(dict.fromkeys(spellings.setdefault(name.casefold(), name) for name in names))


def dealt(voting: Voting, members: Sequence[str], per_project: int) -> dict[str, tuple[str, ...]]:
    """Each project for so many members, with even loads. What a member has rated stays theirs.

    Who shares a project varies, so that each member can be compared with all the others.
    """
    if not 1 <= per_project <= len(members):
        raise InputError(f"With {counted(len(members), 'member')}, a project cannot go to {per_project}.")
    table, random = voting.table, Random(0)
    own: dict[str, list[str]] = {name: [] for name in members}
    wanted = {}
    for project in table.names:
        codes = {name: voting.entered(name, project).code(table) for name in members}
        for name in (name for name in members if codes[name] != UNRATED):
            own[name].append(project)
        free = [name for name in members if codes[name] == UNRATED]
        wanted[project] = free, max(0, per_project - sum(code >= 0 for code in codes.values()))
    for project, (free, count) in wanted.items():
        for name in sorted(free, key=lambda name: (len(own[name]), random.random()))[:count]:
            own[name].append(project)
    return {name: tuple(projects) for name, projects in own.items()}


def progress(voting: Voting, members: Iterable[str]) -> pd.DataFrame:
    """A row a member: how many of their projects they have dealt with in any round, and nothing of how."""
    rows = []
    for name in members:
        before = {project: 0 for project, rounds in voting.earlier.items() if any(name in each for each in rounds)}
        own, answered = voting.projects_of(name), before | voting.answered(name)
        rows.append((name, len(own), sum(project in answered for project in own), list(answered.values()).count(ASIDE)))
    return pd.DataFrame(rows, columns=["Member", "Projects", "Done", "Stood aside"])


def links_csv(links: Mapping[str, str]) -> bytes:
    """For a mail merge."""
    text = io.StringIO()
    csv.writer(text).writerows([("Member", "Link"), *((shielded(name), link) for name, link in links.items())])
    return text.getvalue().encode("utf-8-sig")


def ballot_xlsx(voting: Voting, member: str) -> bytes:
    """The member's projects with their scores. It holds nobody's hidden vote, not even the member's own."""
    table, file = voting.table, io.BytesIO()
    projects, labels = voting.projects_of(member), vote_labels(table)
    about = list(filter(says_applicant, table.extras))
    headers = [table.name_header, member_header(member), COMMENT + member, *about, *(c.name for c in table.criteria)]
    with new_workbook(file) as book:
        page, lists = book.add_worksheet("Ballot"), book.add_worksheet("Choices")
        heading, grey = book.add_format(HEADING | {"valign": "top"}), book.add_format(FAINT | {"align": "right"})
        typed = book.add_format({"bg_color": "#FFF8DC", "border": 1, "border_color": "#D9D9D9", "num_format": "@"})
        advice = (
            f"Choose a rating in each yellow cell, or “{STANDS_ASIDE}” if you have an interest. Save, and send it back."
        )
        write_text(page, 0, 0, advice, book.add_format({"bold": True}))
        for column, header in enumerate(headers):
            write_text(page, 1, column, header, heading)
        for row, project in enumerate(projects, 2):
            write_text(page, row, 0, project)
            write_text(page, row, 1, labels[voting.shown(member, project)], typed)
            write_text(page, row, 2, "", typed)
            at = table.row(project)
            scores = map(Criterion.show, table.criteria, table.scores[at], strict=True)
            for column, text in enumerate([*(table.extras[header][at] for header in about), *scores], 3):
                write_text(page, row, column, text, grey if column >= 3 + len(about) else None)
        for row, label in enumerate(choices := [*reversed(table.categories), STANDS_ASIDE]):
            write_text(lists, row, 0, label)
        lists.hide()
        page.data_validation(
            2, 1, len(projects) + 2, 1, {"validate": "list", "source": f"=Choices!$A$1:$A${len(choices)}"}
        )
        page.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        for column, width in enumerate([min(44, max(map(len, [headers[0], *projects])) + 3), 24, 44]):
            page.set_column(column, column, width)
        page.set_column(3, len(headers), 15)
        page.freeze_panes(2, 1)
    return file.getvalue()


def ballot_votes(voting: Voting, sheet: Sheet) -> list[Vote] | None:
    """The votes on one member's ballot. None if the sheet is no such ballot."""
    table = voting.table
    comments = [each for each in sheet.columns if each.header.startswith(COMMENT)]
    members = [each for each in sheet.columns if each.header.casefold().startswith("rating:")]
    if len(members) != 1:
        return None
    # The scores are only there to be read, and may have changed since the ballot was sent.
    criteria = {each.name for each in table.criteria}
    other = aligned(table, replace(sheet, columns=tuple(c for c in sheet.columns if c.header not in criteria)))
    if len(other.members) != 1 or other.reviews:
        return None
    notes = other.extras.get(comments[0].header) if comments else None
    return [
        Vote(
            member=checked_name(other.members[0]),
            project=project,
            round=voting.round_of(project),
            label=table.categories[code] if code >= 0 else "",
            aside=code == ASIDE,
            comment=notes[row][:LONGEST_COMMENT] if notes else "",
        )
        for row, (project, code) in enumerate(zip(other.names, other.votes[:, 0].tolist(), strict=True))
        if code != UNRATED or (notes and notes[row])
    ]


def ballot_files(voting: Voting, members: Iterable[str]) -> dict[str, bytes]:
    """By file name."""
    names = list(members)
    return {f"{stem}.xlsx": ballot_xlsx(voting, name) for name, stem in zip(names, file_stems(names), strict=True)}


@takes_frames
def write_ballots(
    table: Table, members: Sequence[str], folder: str | PathLike[str], *, per_project: int | None = None
) -> list[Path]:
    """An Excel ballot for each member, in a new folder. Each project goes to `per_project` members, or else to all."""
    names = tuple(_distinct(map(checked_name, members)))
    assigned = {} if per_project is None else dealt(Voting(table), names, per_project)
    return save_all(folder, ballot_files(Voting(table, ballots=Ballots(names, assigned=assigned)), names))
