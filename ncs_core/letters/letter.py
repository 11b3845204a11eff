"""What each applicant is told."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ncs_core.analysis import improvements, select_portfolio, standing
from ncs_core.budget import Budget
from ncs_core.errors import InputError
from ncs_core.letters.template import STANDARD, checked_template, column_fields, filled
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.study.dossier import DRAFT, Dossier
from ncs_core.study.study import Study
from ncs_core.tables.read import takes_frames
from ncs_core.text import quoted
from ncs_core.words import letters as words


@dataclass(frozen=True)
class Letter:
    """`verdict` is the rule's rating, and `reason` the committee's own. The `text` is made when it is first read."""

    project: str
    decision: str
    verdict: str
    reason: str
    selection: str = field(repr=False)
    version: str = field(repr=False)
    template: str = field(repr=False)
    table: Table = field(repr=False)
    model: Model = field(repr=False)

    @property
    def departs(self) -> bool:
        return self.decision != self.verdict

    @property
    def lacks_reason(self) -> bool:
        return self.departs and not self.reason

    @cached_property
    def fields(self) -> dict[str, str]:
        """The table's other columns, then the template's own fields. A departure says nothing of the rule."""
        table, model, row = self.table, self.model, self.table.row(self.project)
        by_rule = dict.fromkeys(("rule", "met", "missed", "improvement"), "")
        if not self.departs:
            about = model, model.scores_of(table.take([row]))[0], table.category(self.verdict)
            easiest = next((each.scores for each in improvements(model, table, self.project)), None)
            by_rule = {
                "rule": words.rule_sentence(model, about[2]),
                "met": words.met_sentence(*about),
                "missed": words.missed_sentence(*about),
                "improvement": words.improvement_sentence(*about, easiest),
            }
        return {header: table.extras[header][row] for header in column_fields(table)} | {
            "project": self.project,
            "decision": quoted(self.decision),
            "selection": self.selection,
            "reason": words.reason_sentence(self.reason, departs=self.departs),
            **by_rule,
            "version": f"{self.version}.",
        }

    @property
    def text(self) -> str:
        return filled(self.template, self.fields)


@takes_frames
def compose_letters(
    table: Table,
    model: Model,
    *,
    reasons: Mapping[str, str] | None = None,
    template: str | None = None,
    version: str = DRAFT,
    selection: Mapping[str, bool] | None = None,
) -> list[Letter]:
    """A letter for each project.

    reasons: by project, the committee's own, which a decision that departs from the rule needs.
    version: what the letters say that they come from.
    selection: for the projects that competed for a portfolio, whether each is in it.
    """
    if model.categories != table.categories:
        raise InputError("This rule has other categories than the table.")
    reasons, selection, text = reasons or {}, selection or {}, checked_template(template or STANDARD, table)
    for project in (*reasons, *selection):
        table.row(project)
    return [
        Letter(
            project=name,
            decision=table.categories[level],
            verdict=verdict,
            reason=reasons.get(name, "").strip(),
            selection=words.selection_sentence(selection[name]) if name in selection else "",
            version=version,
            template=text,
            table=table,
            model=model,
        )
        for name, level, verdict in zip(table.names, standing(model, table), model.assign(table), strict=True)
    ]


def letters_of(dossier: Dossier, *, budget: Budget) -> list[Letter]:
    """Those of a study, with its template and its reasons."""
    study, table = dossier.study, dossier.study.table
    if study.model is None:
        raise InputError("There is no rule yet, so there are no letters.")
    decided = {
        name: table.categories[level] for name, level in zip(table.names, standing(study.model, table), strict=True)
    }
    verdicts = study.model.assign(table).to_dict()
    serving = {(name, label, label != verdicts[name]) for name, label in decided.items()}
    reasons = {r.project: r.text for r in study.reasons if (r.project, r.category, r.departs) in serving}
    selection = _selection(study, study.model, decided, budget)
    return compose_letters(
        table, study.model, reasons=reasons, template=study.template, version=dossier.source, selection=selection
    )


def _selection(study: Study, model: Model, decided: Mapping[str, str], budget: Budget) -> dict[str, bool]:
    if not study.limits:
        return {}
    table = study.table
    chosen = set(select_portfolio(model, table, study.limits, study.lowest_funded, time_limit=budget).selected)
    lowest = table.category(study.lowest_funded) if study.lowest_funded else 1
    return {
        name: name in chosen for name, label in decided.items() if name in chosen or table.category(label) >= lowest
    }
