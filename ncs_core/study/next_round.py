"""From one year's study to the next, and both years as one."""

from ncs_core.analysis import Question
from ncs_core.analysis.years import pool_tables
from ncs_core.constraints import Constraint, Quota
from ncs_core.errors import InputError
from ncs_core.problem import Table
from ncs_core.study.dossier import Dossier, Version
from ncs_core.study.record import FACILITATOR, Entry
from ncs_core.study.renaming import names_only_known
from ncs_core.study.study import LONGEST_NAME, Study


def next_round(last: Dossier, version: Version, name: str, table: Table, who: str = FACILITATOR) -> Dossier:
    """The new table under the approved rule, with its settings, beliefs and template. Limits and quotas stay behind."""
    study = Study(name, table, version.study.settings, _beliefs(version.study, table), template=last.study.template)
    entry = Entry(who, f"Started this round from the version “{version.name}” of {last.study.name}.")
    return Dossier(study.with_model(version.model), record=(entry,))


def pooled(first: Study, second: Study, who: str = FACILITATOR) -> Dossier:
    """A study that learns from the ratings of both, under the beliefs that they share."""
    table = pool_tables(first.table, second.table, names=(first.name, second.name))
    shared = tuple(each for each in _beliefs(first, table) if each in second.constraints)
    study = Study(f"{first.name} and {second.name}"[:LONGEST_NAME], table, first.settings, shared)
    return Dossier(study, record=(Entry(who, f"Pooled the ratings of {first.name} and {second.name}."),))


def _beliefs(study: Study, table: Table) -> tuple[Constraint, ...]:
    return tuple(each for each in study.constraints if not isinstance(each, Quota) and names_only_known(each, table))


def own_questions(first: Study, second: Study) -> tuple[Question, Question]:
    """For comparing them. A round that only inherited the other's rule, or still waits for one, has its own learned."""

    def own(study: Study, other: Study) -> Question:
        inherited = study.fixed and study.model == other.model and study.table != other.table
        if not (study.learnable or study.model):
            raise InputError(f"{study.name} has neither ratings nor a rule to compare.")
        return study.asked if inherited and study.table.rated.any() else study.question

    return own(first, second), own(second, first)
