"""The actions of a funding round: on reviews, on members' votes, and on the letters."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from ncs_core.errors import InputError, StaleRevision
from ncs_core.problem import UNRATED
from ncs_core.room.votes import Ballots, vote_codes
from ncs_core.study.actions import Edit
from ncs_core.study.reasons import Reason
from ncs_core.study.study import Study
from ncs_core.tables import Sheet
from ncs_core.tables.joining import joined
from ncs_core.tables.reviews import merged_again
from ncs_core.tables.spelling import cleaned
from ncs_core.text import counted, listed, some_of

_NAMED = 3


def join_files(study: Study, sheets: Mapping[str, Sheet]) -> Edit:
    """`sheets` go by their file's name."""
    old = new = study.table
    for name, sheet in sheets.items():
        try:
            new = joined(new, sheet)
        except InputError as error:
            raise InputError(f"{name}: {error.summary}", error.details) from None
    files = some_of(list(sheets), _NAMED)
    if new == old:
        return Edit(study, f"The table already has all that is in {files}.")
    votes = old.with_members(new.members).votes
    counts = {
        "member's rating": ((votes != UNRATED) & (votes != new.votes)).sum(),
        "score": ((old.scores != new.scores) & ~np.isnan(old.scores)).sum(),
    }
    objections = [
        f"This replaces {counted(count, noun)} that the table has." for noun, count in counts.items() if count
    ]
    added = [
        *(
            [f"the ratings of {counted(voters, 'member')}"]
            if (voters := (votes != new.votes).any(axis=0).sum())
            else []
        ),
        *(["the reviewers' scores"] if new.reviews != old.reviews else []),
        *(header for header in new.extras if header not in old.extras),
    ]
    return Edit(study.with_table(new), f"Added {listed(added) or 'cells'} from {files}.", tuple(objections))


def merge_reviews(study: Study, merge: str) -> Edit:
    table = study.table
    typed = (merged_again(table, table.merge).scores != table.scores) & ~np.isnan(table.scores)
    names = table.names_of(np.flatnonzero(typed.any(axis=1)))
    objections = (f"Scores that were typed over would be replaced, of {some_of(names, _NAMED)}.",) if names else ()
    return Edit(
        study.with_table(merged_again(table, merge)), f"Merged the reviewers' scores by the {merge}.", objections
    )


def reveal(study: Study, ballots: Ballots, project: str | None = None) -> Edit:
    """The hidden votes on one project, or on all."""
    hidden = [each for each in study.voting(ballots).hidden if project in (None, each.project)]
    projects = {each.project for each in hidden}
    line = f"Revealed {counted(len(hidden), 'vote')} on {project or counted(len(projects), 'project')}."
    return Edit(study.with_table(study.table.with_votes(vote_codes(study.table, hidden))), line)


def vote_again(study: Study, project: str) -> Edit:
    """Keep the revealed round, and start one with no votes. Whoever stood aside still does."""
    if not (labels := study.voting().labels(project)):
        return Edit(study, "")
    cleared = study.with_table(study.table.with_votes({name: {project: UNRATED} for name in labels}))
    rounds = (*study.earlier.get(project, ()), labels)
    return Edit(
        replace(cleared, earlier={**study.earlier, project: rounds}), f"Began round {len(rounds) + 1} on {project}."
    )


def remove_member(study: Study, name: str) -> Edit:
    rest = [each for each in study.table.members if each != study.table.member(name)]
    return Edit(study.with_table(study.table.with_members(rest)), f"Removed the ratings of {name}.")


def adopt_agreed(study: Study, ratings: Mapping[str, str]) -> Edit:
    """`ratings` are the members' medians that the facilitator saw."""
    table = study.table
    if any(name not in table or table.rating_label(table.row(name)) != label for name, label in ratings.items()):
        raise StaleRevision
    line = f"Adopted the {counted(len(ratings), 'rating')} on which the members and the rule agree."
    return Edit(study.with_table(table.with_ratings(ratings)), line)


def set_template(study: Study, template: str | None) -> Edit:
    line = "Changed the letters' template." if template else "Went back to the standard template for the letters."
    return Edit(replace(study, template=template), line)


def give_reason(study: Study, reason: Reason, others: Collection[str] = ()) -> Edit:
    """A blank text removes the reason. `others` are the names that no applicant should read."""
    project, text = reason.project, cleaned([reason.text])[0]
    rest = [each for each in study.reasons if replace(each, text="") != replace(reason, text="")]
    edited = replace(study, reasons=(*rest, *([replace(reason, text=text)] if text else [])))
    if not text:
        return Edit(edited, f"Removed the reason in the letter on {project}.")
    present = sorted((name for name in (project, *others) if name in text), key=len, reverse=True)
    found = re.findall(rf"(?<!\w)(?:{'|'.join(map(re.escape, present))})(?!\w)", text) if present else []
    named = list(dict.fromkeys(name for name in found if name != project))
    objections = (f"This names {some_of(named, _NAMED)}, and the applicant will read it.",) if named else ()
    return Edit(edited, f"Gave the reason in the letter on {project}: {' '.join(text.split())}", objections)
