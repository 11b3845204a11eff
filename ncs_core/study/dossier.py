"""A study with all that Undo does not touch: the ballots, the record and the approved versions."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from ncs_core.errors import InputError
from ncs_core.model import Model
from ncs_core.room.votes import Ballots
from ncs_core.study.actions import Edit
from ncs_core.study.differences import differences
from ncs_core.study.record import FACILITATOR, Entry, edit_entry, now
from ncs_core.study.renaming import Renames
from ncs_core.study.study import LONGEST_NAME, Study
from ncs_core.tables.spelling import one_line
from ncs_core.text import counted, listed

DRAFT = "Draft, not approved"


@dataclass(frozen=True)
class Version:
    """A study as it was approved. It always has a rule."""

    name: str
    study: Study
    who: str = FACILITATOR
    when: datetime = field(default_factory=now)

    @classmethod
    def of(cls, study: Study, name: str, who: str, earlier: tuple[Version, ...]) -> Version:
        if study.model is None:
            raise InputError("There is no rule to approve yet.")
        if not 0 < len(name := one_line(name)) <= LONGEST_NAME:
            raise InputError(f"Give the version a name of 1 to {LONGEST_NAME} characters.")
        if any(each.name.casefold() == name.casefold() for each in earlier):
            raise InputError(f"A version is already called {name}, and is never replaced. Choose another name.")
        return cls(name, replace(study, name="", scenarios=()), who)

    @property
    def model(self) -> Model:
        assert self.study.model
        return self.study.model

    @property
    def entry(self) -> Entry:
        return Entry(self.who, f"Approved the version “{self.name}”.", when=self.when)

    def __str__(self) -> str:
        return f"Version “{self.name}”, approved on {self.when.day} {self.when:%B %Y}"


@dataclass(frozen=True)
class Dossier:
    study: Study
    ballots: Ballots = field(default_factory=Ballots)
    record: tuple[Entry, ...] = ()
    versions: tuple[Version, ...] = ()

    @classmethod
    def of(cls, study: Study | Dossier) -> Dossier:
        return study if isinstance(study, Dossier) else cls(study)

    def __repr__(self) -> str:
        return f"<Dossier: {self.study.name}, {counted(len(self.versions), 'approved version')}>"

    def after(self, edit: Edit, who: str = FACILITATOR, reason: str = "") -> Dossier:
        """With the edit made, its rule learned, and both on the record."""
        if edit.study == self.study:
            return self
        study = edit.study.with_result(edit.study.solve()) if edit.study.due else edit.study
        entry = replace(edit_entry(who, edit.line, self.study, study), reason=reason)
        return replace(self, study=study, record=(*self.record, entry))

    def overridden(self, study: Study) -> Dossier:
        """With another study, and what differs on the record."""
        if not differences(self.study, study):
            return replace(self, study=study)
        entry = edit_entry(FACILITATOR, "Applied the command's options.", self.study, study)
        return replace(self, study=study, record=(*self.record, entry))

    def approved(self, name: str, who: str = FACILITATOR) -> Dossier:
        version = Version.of(self.study, name, who, self.versions)
        return replace(self, record=(*self.record, version.entry), versions=(*self.versions, version))

    def version(self, name: str | None = None) -> Version | None:
        """By default the latest, or None if there is none."""
        if name is None:
            return self.versions[-1] if self.versions else None
        if found := next((each for each in self.versions if each.name.casefold() == name.casefold()), None):
            return found
        known = listed(repr(each.name) for each in self.versions) or "none"
        raise InputError(f"This study has no approved version called {name!r}. It has {known}.")

    def as_approved(self, version: Version) -> Dossier:
        """With the study and the versions as they were then. The record stays whole."""
        back, table = Renames.between(self.study.table, version.study.table), version.study.table
        reasons = tuple(back.followed(each, table) for each in self.study.reasons)
        study = replace(version.study, name=self.study.name, template=self.study.template, reasons=reasons)
        return replace(self, study=study, versions=self.versions[: self.versions.index(version) + 1])

    @property
    def changes(self) -> list[str]:
        """What differs from the latest approved version."""
        return differences(self.versions[-1].study, self.study) if self.versions else []

    @property
    def source(self) -> str:
        """Which version a report or a letter comes from."""
        if not self.versions:
            return DRAFT
        return (
            f"{DRAFT}: it differs from the version “{self.versions[-1].name}”"
            if self.changes
            else str(self.versions[-1])
        )
