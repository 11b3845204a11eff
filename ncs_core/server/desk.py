"""One browser tab's hold on a study: what it shows, what it saves, and the solve that it waits for."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from ncs_core.budget import Budget
from ncs_core.errors import InputError, StaleRevision
from ncs_core.learning import Patience, Result
from ncs_core.server import caps
from ncs_core.server.jobs import Job, Jobs
from ncs_core.store.database import StoreError
from ncs_core.store.keys import Denied, is_guest
from ncs_core.store.store import Saved, Store
from ncs_core.study import panel_actions
from ncs_core.study.actions import Action, Edit
from ncs_core.study.dossier import Dossier
from ncs_core.study.file import study_to_json
from ncs_core.study.outcome import Outcome, outcome_of
from ncs_core.study.study import Study

_UNSTORED = 0


@dataclass
class Objection(Exception):
    """Why the person is asked before an action is applied, and the call that goes ahead with it."""

    reasons: tuple[str, ...]
    go_ahead: Callable[[], None]


class Desk:
    """While the store fails, `fault` says why, the work goes on in memory, and each refresh tries to store it.

    `epoch` rises whenever the study changes by anything but this tab's own actions.
    """

    def __init__(self, store: Store, solves: Jobs, proofs: Jobs, owner: str) -> None:
        self.store = store
        self.owner = owner
        self.fault: StoreError | None = None
        self.epoch = 0
        self._solves, self._proofs = solves, proofs
        self._unsaved = False
        self._opened: tuple[Dossier, str] | None = None  # a study that could not be stored yet, and its first line
        self._outcome: tuple[Saved, Outcome | None] | None = None
        self.saved = self._first()

    @property
    def study(self) -> Study:
        return self.saved.study

    @property
    def outcome(self) -> Outcome | None:
        """What the last action, undo or redo led to."""
        if self._outcome is None or self._outcome[0] != self.saved:
            self._outcome = self.saved, outcome_of(self.saved.before, self.study) if self.saved.before else None
        return self._outcome[1]

    def refresh(self) -> None:
        """Catch up with the store."""
        try:
            if self._unsaved:
                self._store_unsaved()
            else:
                self._show(self.store.load(self.owner, self.saved.id) if self.saved.id else self._first())
        except Denied:
            self._show(self._first())
        except StoreError as error:
            self.fault = error

    def behind(self) -> bool:
        """Whether another tab or a solve has changed the study since the last refresh, or the store works again."""
        if self.fault:
            self.refresh()
            return self.fault is None
        try:
            return self.store.load(self.owner, self.saved.id) != self.saved
        except Denied, StoreError:
            return True

    def check(self, study: Study) -> None:
        """Raise InputError if it is more than this owner may have."""
        if is_guest(self.owner):
            caps.check_study(study)

    def act(self, number: int, action: Action, *arguments: object, accepted: tuple[str, ...] = ()) -> None:
        """Apply an action to study `number`, and start its solve. Raises Objection for those not yet `accepted`."""
        if number not in (self.saved.id, _UNSTORED):
            raise Denied("That was meant for a study that is no longer open, so nothing was changed.")

        def edit(study: Study) -> Edit:
            done = action(study, *arguments)
            self.check(done.study)
            if not set(done.objections) <= set(accepted):
                again = partial(self.act, number, action, *arguments, accepted=done.objections)
                raise Objection(done.objections, again)
            return done

        before = self.study
        try:
            if self._unsaved or self.saved.id == _UNSTORED:
                self._keep_in_memory(edit(before))
            else:
                self._show(self.store.apply(self.owner, self.saved.id, edit), own=True)
        except StoreError as error:
            self.fault = error
            self._keep_in_memory(edit(before))
        # Asking again for a solve that failed or was stopped must start it anew.
        if not self.study.due or self.study == before or self.study.task != before.task:
            self._solves.vacate(self._slot)
        if self.study.task != before.task or not self.study.proof_due:
            self._proofs.vacate(self._slot)
        self.solving()

    def travel(self, steps: int, epoch: int) -> None:
        """Undo (-1) or redo (+1), unless something has changed unseen since `epoch`."""
        if epoch != self.epoch:
            raise StaleRevision
        self._show(self.store.travel(self.owner, self.saved.id, self.saved.revision, steps), own=True)
        self._vacate(self._slot)

    def open(self, number: int) -> None:
        if self._unsaved:
            self._store_unsaved()
        self._show(self.store.open(self.owner, number))

    def create(self, new: Study | Dossier, line: str = "Started this study.", *, accepted: bool = False) -> None:
        """Open a new study, with `line` on its record. The one that was open stays in the store."""
        dossier = Dossier.of(new)
        self.check(dossier.study)
        if is_guest(self.owner) and len(self.store.studies(self.owner)) >= caps.MOST_STUDIES:
            raise InputError(f"A guest may keep {caps.MOST_STUDIES} studies. Delete one, under More, in Studies.")
        if self._unsaved and self.saved.before and not accepted:
            lost = f"Your changes to {self.study.name} could not be saved, and would be lost."
            raise Objection((lost,), partial(self.create, dossier, line, accepted=True))
        self.saved, self._opened, self._unsaved = Saved(_UNSTORED, 0, dossier.study), (dossier, line), True
        self.refresh()

    def resume(self, study: Study) -> None:
        """Open the study that grew from the same table, with its edits, or else this one."""
        with suppress(StoreError):
            if number := self.store.grown_from(self.owner, study.table):
                return self.open(number)
        return self.create(study)

    def copy(self, number: int) -> None:
        dossier = self.store.dossier(self.owner, number)
        name = dossier.study.name
        self.create(replace(dossier, study=dossier.study.with_name(f"Copy of {name}")), f"Copied {name}.")
        if not self._unsaved:
            self.store.rooms.keep_seats(self.owner, self.saved.id, number)

    def reveal(self, number: int, project: str | None = None) -> None:
        """The votes on a project, or on all. They are read within the write, so that none slips in between."""

        def reveal(study: Study) -> Edit:
            return panel_actions.reveal(study, self.store.rooms.ballots(self.owner, number), project)

        self.act(number, reveal)

    def dismiss(self, number: int, name: str) -> None:
        """Remove a member. Undo brings back their revealed votes, but not their link or their hidden ones."""
        self.act(number, panel_actions.remove_member, name)
        self.store.rooms.dismiss(self.owner, number, name)

    def delete(self, number: int) -> None:
        self.store.delete(self.owner, number)
        self._vacate((self.owner, number))
        if number == self.saved.id:
            self._show(self._first())

    def dossier(self, saved: Saved | None = None) -> Dossier:
        """With the study on screen, or one that was `saved` before, whatever state the store is in."""
        saved = saved or self.saved
        try:
            dossier = self.store.dossier(self.owner, saved.id)
        except Denied, StoreError:
            dossier = self._opened[0] if self._opened else Dossier(saved.study)
        return replace(dossier, study=saved.study)

    def approvals(self) -> Dossier:
        """The study on screen with its approved versions alone, which is quick to read."""
        try:
            return Dossier(self.study, versions=self.store.versions(self.owner, self.saved.id))
        except Denied, StoreError:
            return Dossier(self.study)

    def file(self) -> bytes:
        return study_to_json(self.dossier())

    def solving(self) -> Job[Result] | None:
        """The solve that the study waits for, which is started if need be. None if none is due."""
        solve = partial(self.study.solve, patience=Patience.FIRST_RULE)
        return self._submit(self._solves, solve) if self.study.due else None

    def proving(self) -> Job[Result] | None:
        """The proof that goes on behind the rule on screen, which is started if need be. None if none is due."""
        if self.study.proof_due and not self._unsaved:
            return self._submit(self._proofs, self.study.prove)
        self._proofs.vacate(self._slot)
        return None

    def stop_proof(self) -> None:
        """It stores what it has found so far."""
        if job := self.proving():
            job.budget.stop()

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

    def _vacate(self, slot: tuple[str, int]) -> None:
        self._solves.vacate(slot)
        self._proofs.vacate(slot)

    def _submit(self, jobs: Jobs, compute: Callable[[Budget], Result]) -> Job[Result]:
        study, number = self.study, self.saved.id

        def settle(result: Result) -> None:
            # The worker stores the result, so that it is kept even if the tab has gone.
            with suppress(StoreError, Denied):
                self.store.settle(self.owner, number, study, result)

        seconds = study.settings.time_limit
        return jobs.submit(
            (self._slot, study.task), compute, seconds=seconds, slot=self._slot, then=settle, owner=self.owner
        )

    def _first(self) -> Saved:
        try:
            saved = self.store.latest(self.owner) or self.store.create(self.owner, Study.introductory())
        except StoreError as error:
            self.fault = error
            return Saved(_UNSTORED, 0, Study.introductory())
        self.fault = None
        return saved

    def _keep_in_memory(self, edit: Edit) -> None:
        self.saved, self._unsaved = Saved(self.saved.id, self.saved.revision, edit.study, edit.line, self.study), True

    def _store_unsaved(self) -> None:
        """Work that another tab has overtaken becomes a study of its own."""
        number, study, line = self.saved.id, self.study, self.saved.line
        if number != _UNSTORED:
            with suppress(Denied):
                if self.store.load(self.owner, number).revision == self.saved.revision:
                    return self._show(self.store.apply(self.owner, number, lambda _: Edit(study, line)), own=True)
            study = study.with_name(f"{study.name} (recovered)")
        first = self._opened[1] if self._opened else "Recovered work that could not be saved."
        return self._show(self.store.create(self.owner, replace(self.dossier(), study=study), first))

    def _show(self, saved: Saved, *, own: bool = False) -> None:
        if saved.id != self.saved.id or saved.revision > self.saved.revision + own:
            self.epoch += 1
        self.saved, self._unsaved, self._opened = saved, False, None
        if saved.id != _UNSTORED:
            self.fault = None
