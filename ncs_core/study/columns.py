"""How each column is read, in the committee's words: to review an upload, and to edit an open table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ncs_core.errors import InputError
from ncs_core.problem import Table
from ncs_core.study.study import Study
from ncs_core.tables import Reading, Role, add_criterion, remove_column, rename_column, set_scale
from ncs_core.tables.cells import headers_of, readings_of
from ncs_core.tables.column_edits import set_group
from ncs_core.tables.scales import IGNORE, ordered
from ncs_core.tables.spelling import one_line
from ncs_core.text import free_name

WORDS, RATING, NAMES = "Words in order", "The rating", "Project names"
# For each kind, its role and its scale. None stands for the words that the user gives.
KINDS: dict[str, tuple[Role, str | None]] = {
    "More is better": (Role.CRITERION, "max"),
    "Less is better": (Role.CRITERION, "min"),
    "Best in the middle": (Role.CRITERION, "peak"),
    WORDS: (Role.CRITERION, None),
    "Not a criterion": (Role.EXTRA, IGNORE),
    RATING: (Role.RATING, None),
    NAMES: (Role.NAME, ""),
    "Locked or not": (Role.LOCK, Role.LOCK.value),
    "Confidence": (Role.CONFIDENCE, Role.CONFIDENCE.value),
    "A member's rating": (Role.MEMBER, None),
    "Reviewer": (Role.REVIEWER, Role.REVIEWER.value),
    "Reviewers' single scores": (Role.REVIEWS, None),
}
_EDITABLE = (Role.NAME, Role.CRITERION, Role.EXTRA, Role.RATING)
TABLE_KINDS = [kind for kind, (role, _) in KINDS.items() if role in _EDITABLE]


@dataclass(frozen=True)
class ColumnChoice:
    """`order` has the words from worst to best. `was` is the header before the edit, and empty for a new column."""

    header: str
    kind: str
    order: str = ""
    was: str = ""
    group: str = ""

    @classmethod
    def of(cls, reading: Reading) -> ColumnChoice:
        kinds = {scale: kind for kind, (role, scale) in KINDS.items() if role is reading.role}
        kind = kinds.get(reading.scale) or kinds.get(None) or next(iter(kinds.values()))
        order, group = reading.scale if KINDS[kind][1] is None else "", reading.group
        return cls(reading.header, kind, order, reading.header, group if reading.role is Role.CRITERION else "")

    @property
    def scale(self) -> str:
        order = self.order if re.search("[<>]", self.order) else ordered(re.split(" *[,;] *", self.order.strip()))
        if self.kind == WORDS and "<" not in order and ">" not in order:
            raise InputError(f"Give the words of {self.header} from worst to best, such as low < medium < high.")
        fixed = KINDS[self.kind][1]
        return order if fixed is None else fixed

    def given(self, before: ColumnChoice | None) -> ColumnChoice:
        """Words that are typed for a column make them its scale, whatever it was read as."""
        typed = self.order.strip() and self.order != (before.order if before else "")
        return replace(self, kind=WORDS) if typed and KINDS[self.kind][0] in (Role.CRITERION, Role.EXTRA) else self

    def applied_to(self, reading: Reading) -> Reading:
        role, group = KINDS[self.kind][0], one_line(self.group)
        return replace(reading, header=self.header, role=role, scale=self.scale, question="", group=group)


def column_choices(table: Table) -> list[ColumnChoice]:
    return [ColumnChoice.of(each) for each in readings_of(table) if each.role in _EDITABLE]


def with_columns(study: Study, choices: Sequence[ColumnChoice]) -> Study:
    """The study after all the renames, new scales, additions and removals that `choices` ask for."""
    table, before = study.table, {each.was: each for each in column_choices(study.table)}
    for kind, header in ((NAMES, table.name_header), (RATING, table.rating_header)):
        if [each.was for each in choices if each.kind == kind] != [header]:
            raise InputError(f"{header} must stay, as the only column that is read as “{kind}”.")
    kept = {each.was: each for each in choices if each.was}
    gone = [header for header in before if header not in kept]
    renamed = {was: one_line(each.header) for was, each in kept.items() if one_line(each.header) != was}

    # By way of spare names, so that two columns can swap theirs and a new one can take a removed one's.
    spare: dict[str, str] = {}
    for header in [*gone, *renamed]:
        spare[header] = free_name(f"{header} (old)", [*headers_of(table), *(each.header for each in choices)])
        table = rename_column(table, header, spare[header])
    for was, header in renamed.items():
        table = rename_column(table, spare[was], header)
    # A table must keep a criterion at every step, so those that go are dealt with last.
    for each in sorted(choices, key=lambda each: each.scale == IGNORE):
        if not each.was:
            table = add_criterion(table, each.header, each.scale)
        elif each.scale != before[each.was].scale:
            table = set_scale(table, one_line(each.header), each.scale)
        table = set_group(table, one_line(each.header), each.group)
    for header in gone:
        table = remove_column(table, spare[header])
    return study.with_table(table, renamed | {header: spare[header] for header in gone})
