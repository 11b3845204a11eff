"""One self-contained HTML file that someone can defend a month later."""

from collections.abc import Callable
from datetime import date
from itertools import batched
from typing import Any

import numpy as np

from ncs_core import analysis
from ncs_core.budget import Budget
from ncs_core.card.card import criteria_shown
from ncs_core.card.html import card_css, card_html
from ncs_core.errors import InputError, Undecided
from ncs_core.model import Model, model_to_json
from ncs_core.problem import UNRATED
from ncs_core.room.votes import Voting
from ncs_core.study.dossier import Dossier
from ncs_core.study.record import folded
from ncs_core.study.study import Study
from ncs_core.text import listed, quoted
from ncs_core.words.answers import CHANCES_NOTE, basis_note, certainty_sentences, portfolio_headline
from ncs_core.words.changes import settings_in_words
from ncs_core.words.outlook import outlook_sentence, range_lines
from ncs_core.words.results import caveats
from ncs_core.words.rule import rule_in_words

MOST_PROJECTS = 1000
_WIDTHS = {"wide": 700, "narrow": 340}
# A taller figure could leave half a printed page empty.
_CRITERIA_A_FIGURE, _TALLEST_IN_PRINT = 8, 400


def html_report(source: Study | Dossier, *, time_limit: float | Budget = 30) -> str:
    """The report of a study with a current model. What cannot be proven within the time limit is marked undecided."""
    from jinja2 import Environment, PackageLoader, StrictUndefined
    from plotly.offline import get_plotlyjs

    study = (dossier := Dossier.of(source)).study
    model, result, table = study.model, study.result, study.table
    if model is None or result is None:
        raise InputError("This study has no rule to report yet.")
    budget = Budget.of(time_limit)
    pages = Environment(loader=PackageLoader("ncs_core.report"), autoescape=True, undefined=StrictUndefined)
    rows = np.sort(np.lexsort([table.rated, ~model.overrules(table)])[:MOST_PROJECTS])
    outlook = _partial(lambda: analysis.outlook_of(study.question, budget=budget.share(budget.remaining / 3)))
    return pages.get_template("report.html").render(
        study=study,
        result=result,
        source=dossier.source,
        changes=dossier.changes,
        record=folded(dossier.record),
        votes=_votes(study.voting(dossier.ballots)),
        flagged=analysis.disagreements(model, table).head(MOST_PROJECTS).to_numpy(),
        today=date.today().isoformat(),
        card=card_html(model, sentences=False),
        card_css=card_css(),
        rule=rule_in_words(model),
        figures=_figures(study, model, result.overruled, outlook),
        outlook=outlook and outlook_sentence(outlook),
        ranges=range_lines(model, outlook) if outlook else [],
        portfolio=_portfolio(study, model, budget.share(budget.remaining / 3)),
        projects=_projects(study, model, rows, budget),
        basis=f"{basis_note(study.question)} {CHANCES_NOTE}",
        caveats=caveats(result),
        broken=study.question.broken,
        listed=listed,
        settings=settings_in_words(study.settings),
        quoted=quoted,
        model_json=model_to_json(model),
        plotly=get_plotlyjs(),
    )


def _partial[T](compute: Callable[[], T]) -> T | None:
    try:
        return compute()
    except Undecided as error:
        return error.partial
    except InputError:  # the locked ratings contradict each other, so there is no "every rule that fits"
        return None


def _figures(
    study: Study, model: Model, overruled: list[str], outlook: analysis.Outlook | None
) -> list[dict[str, Any]]:
    from ncs_core.figures import hasse, profiles_figure

    table, forced, ranges = study.table, study.forced(model), outlook.ranges if outlook else None

    def entry(title: str, figures: list[Any], note: str = "") -> dict[str, Any]:
        config, versions = {"staticPlot": True, "showSendToCloud": False}, {}
        for (kind, width), figure in zip(_WIDTHS.items(), figures, strict=True):
            figure.update_layout(width=width, autosize=False)
            versions[kind] = figure.to_html(full_html=False, include_plotlyjs=False, config=config)
        zoom = min(1, _TALLEST_IN_PRINT / figures[0].layout.height)
        return {"title": title, "versions": versions, "note": note, "zoom": f"{zoom:.2f}"}

    entries = []
    for number, columns in enumerate(batched(criteria_shown(model), _CRITERIA_A_FIGURE, strict=False)):
        marks: dict[str, Any] = {"overruled": overruled, "ranges": ranges, "plausible": True, "columns": columns}
        figures = [profiles_figure(model, table, width=width, **marks) for width in _WIDTHS.values()]
        entries.append(entry("" if number else "Thresholds on each criterion", figures))
    # Categories with the same sufficient coalitions share a diagram.
    alike: dict[object, list[int]] = {}
    for boundary in (each for each in model.boundaries if model.playing[each]):
        alike.setdefault(model.effective_upset(boundary), []).append(boundary)
    for first, *others in reversed(alike.values()):
        marks = {"forced": forced, "overruled": overruled}
        diagrams = [hasse(model, table, first, width=width, **marks) for width in _WIDTHS.values()]
        same = listed(quoted(model.categories[each + 1]) for each in others)
        note = diagrams[0].note + (f" The same sets are enough for {same}, at the thresholds there." if same else "")
        title = f"Which criteria are enough for {quoted(model.categories[first + 1])}"
        entries.append(entry(title, [each.figure for each in diagrams], note))
    return entries


def _projects(study: Study, model: Model, rows: np.ndarray, budget: Budget) -> list[dict[str, Any]]:
    table = study.table
    overruled = model.overrules(table)
    settled = table.rated & ~overruled & (table.lowest == table.highest)
    unsure = table.names_of(rows[~settled[rows]])
    found = _partial(lambda: analysis.how_sure(study.question, unsure, budget=budget)) or {}
    entries = []
    for row, name in zip(rows.tolist(), table.names_of(rows), strict=True):
        why = analysis.explain(model, table, name)
        sure = certainty_sentences(found[name]) if name in found and found[name].possible else "Undecided"
        sure = ("The members' median" if table.provisional[row] else "Rated by the committee") if settled[row] else sure
        scores = "; ".join(
            f"{each.name} {each.show(x)}" for each, x in zip(table.criteria, table.scores[row], strict=True)
        )
        rating = {
            "committee": table.rating_label(row),
            "overruled": overruled[row],
            "locked": table.locked[row],
            "median": table.provisional[row],
        }
        entries.append({"name": name, "scores": scores, "why": why, "sure": sure} | rating)
    return entries


def _votes(voting: Voting) -> list[dict[str, Any]]:
    """The revealed ones. A member's own leniency is for the facilitator alone."""
    table = voting.table
    voted = {*table.names_of(np.flatnonzero((table.votes != UNRATED).any(axis=1))), *voting.earlier}
    return [
        {
            "project": project,
            "rounds": [*voting.rounds(project), *filter(None, [voting.spread(project)])],
            "aside": voting.aside(project),
            "comments": voting.comments.get(project, ()),
        }
        for project in table.names
        if project in voted
    ]


def _portfolio(study: Study, model: Model, budget: Budget) -> dict[str, Any] | None:
    if not study.limits:
        return None
    try:
        chosen = analysis.select_portfolio(model, study.table, study.limits, study.lowest_funded, time_limit=budget)
    except (InputError, Undecided) as error:
        return {"headline": getattr(error, "summary", str(error)).rstrip("."), "selected": []}
    return {"headline": portfolio_headline(chosen, study.table.categories), "selected": chosen.selected}
