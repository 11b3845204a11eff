"""One browser tab's hold on a study: what it shows, what it saves, and the solve that it waits for."""

from contextlib import suppress
from dataclasses import replace

from ncs_core.learning.result import Result
from ncs_core.room.votes import Ballots
from ncs_core.server.jobs import Job, Jobs
from ncs_core.store.database import StoreError
from ncs_core.store.keys import Denied
from ncs_core.store.store import Saved, StaleRevision, Store
from ncs_core.study.file import study_to_json
from ncs_core.study.study import Study

_UNSTORED = 0


class Desk:
    """While the store fails, `fault` says why, the work goes on in memory, and each refresh tries to store it."""

    def __init__(self, store: Store, solves: Jobs, owner: str) -> None:
        self.store = store
        self.owner = owner
        self.fault: StoreError | None = None
        self._solves = solves
        self._unsaved = False
        self._votes = Ballots()  # of a study that could not be stored yet
        self.saved = self._first()
        self._seen = self.saved.revision

    @property
    def study(self) -> Study:
        return self.saved.study

    def refresh(self) -> None:
        """Catch up with the store. Edits are still judged against what the user saw, until `mark_seen`."""
        if self._unsaved:
            try:
                self._write(self.study)
            except (StaleRevision, Denied):
                self.create(self.study.with_name(f"{self.study.name} (recovered)"))
            return
        try:
            self.saved = self.store.load(self.owner, self.saved.id) if self.saved.id else self._first()
        except Denied:
            self.saved, self._seen = self._first(), -1
        except StoreError as error:
            self.fault = error
        else:
            self.fault = self.fault if self.saved.id == _UNSTORED else None

    def mark_seen(self) -> None:
        self._seen = self.saved.revision

    def behind(self) -> bool:
        """Whether another tab or a solve has changed the study since the last refresh, or the store works again."""
        if self.fault:
            self.refresh()
            return self.fault is None
        try:
            return self.store.load(self.owner, self.saved.id) != self.saved
        except (Denied, StoreError):
            return True

    def save(self, study: Study) -> None:
        """Store an edit and start its solve. Raises StaleRevision if another tab was quicker."""
        before = self.study
        if study != before:
            self._write(study)
        # Asking again for a solve that failed or was stopped must start it anew.
        if study.current or study == before or study.task != before.task:
            self._solves.vacate(self._slot)
        self.solving()

    def travel(self, steps: int) -> None:
        """Undo (-1) or redo (+1)."""
        self._show(self.store.travel(self.owner, self.saved.id, self._seen, steps))
        self._solves.vacate(self._slot)

    def open(self, number: int) -> None:
        self._show(self.store.open(self.owner, number))

    def create(self, study: Study, votes: Ballots | None = None) -> None:
        """Open a new study. The one that was open stays in the store."""
        self.saved, self._votes = Saved(_UNSTORED, 0, study), votes or Ballots()
        self._write(study)

    def rename(self, number: int, name: str) -> None:
        if number == self.saved.id:
            self.save(self.study.with_name(name))
        else:
            other = self.store.load(self.owner, number)
            self.store.save(self.owner, number, other.revision, other.study.with_name(name))
            self.store.open(self.owner, self.saved.id)

    def copy(self, number: int) -> None:
        study = self.store.load(self.owner, number).study
        self.create(study.with_name(f"Copy of {study.name}"), self.store.rooms.room(self.owner, number).votes)

    def delete(self, number: int) -> None:
        self.store.delete(self.owner, number)
        self._solves.vacate((self.owner, number))
        if number == self.saved.id:
            self.saved = self._first()
            self.mark_seen()

    def file(self) -> bytes:
        """The study on screen as a study file, whatever state the store is in."""
        try:
            votes = self.store.rooms.room(self.owner, self.saved.id).votes
        except (Denied, StoreError):
            votes = self._votes
        return study_to_json(self.study, votes)

    def solving(self) -> Job[Result] | None:
        """The solve that the study waits for, which is started if need be. None if the study is current."""
        study, number = self.study, self.saved.id
        if study.current:
            return None

        def settle(result: Result) -> None:
            # The worker stores the result, so that it is kept even if the tab has gone.
            with suppress(StoreError, Denied):
                self.store.settle(self.owner, number, study, result)

        seconds = study.settings.time_limit
        return self._solves.submit((self._slot, study.task), study.solve, seconds=seconds, slot=self._slot, then=settle)

    def collect(self, job: Job[Result]) -> None:
        """Show the result of a finished solve, or raise its error."""
        if job.dropped:
            return
        study, result = self.study, job.outcome()
        if not self._unsaved:
            try:
                self.store.settle(self.owner, self.saved.id, study, result)
            except StoreError as error:
                self.fault, self._unsaved = error, True
        self.saved = replace(self.saved, study=study.with_result(result))

    @property
    def _slot(self) -> tuple[str, int]:
        return self.owner, self.saved.id

    def _first(self) -> Saved:
        try:
            saved = self.store.latest(self.owner) or self.store.create(self.owner, Study.introductory())
        except StoreError as error:
            self.fault = error
            return Saved(_UNSTORED, 0, Study.introductory())
        self.fault = None
        return saved

    def _write(self, study: Study) -> None:
        try:
            if self.saved.id == _UNSTORED:
                self._show(self.store.create(self.owner, study, self._votes))
            else:
                self._show(self.store.save(self.owner, self.saved.id, self._seen, study))
        except StoreError as error:
            self.fault, self._unsaved = error, True
            self.saved = Saved(self.saved.id, self._seen, study)

    def _show(self, saved: Saved) -> None:
        self.saved, self._seen = saved, saved.revision
        self.fault, self._unsaved, self._votes = None, False, Ballots()
