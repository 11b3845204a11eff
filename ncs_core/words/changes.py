"""What-if changes, and what an action led to."""

from typing import TYPE_CHECKING

from ncs_core.methods import COMPLETIONS, METHODS, PREFERENCES
from ncs_core.problem import NEVER
from ncs_core.text import counted, listed, quoted, some_of
from ncs_core.words.constraints import coalition_verdict

if TYPE_CHECKING:
    from ncs_core.learning import Settings
    from ncs_core.study.cell_edits import CellEdits
    from ncs_core.study.changes import Change
    from ncs_core.study.outcome import Outcome

_NAMED = 3


def change_line(change: Change) -> str:
    match change.kind:
        case "score":
            return f"{change.project} scores {change.to} on {change.criterion}"
        case "rating" if change.to:
            return f"{change.project} is rated {' to '.join(dict.fromkeys(change.to))}"
        case "rating":
            return f"{change.project} is not rated"
        case "threshold" if change.veto:
            level = "none" if change.to == "always" else change.to
            return f"The {quoted(change.category)} veto level on {change.criterion} is {level}"
        case "threshold":
            return f"The {quoted(change.category)} threshold on {change.criterion} is {change.to}"
        case "coalition":
            return coalition_verdict(change.criteria, change.to) + (
                f" for {quoted(change.category)}" if change.category else ""
            )
        case "points":
            pairs = zip(change.criteria, change.to[0], strict=False)
            points = listed(f"{name} {count}" for name, count in pairs if count)
            return f"The points are {points or 'all 0'}"
        case "rule" if set(change.to.profiles[0]) == {NEVER}:
            return "The rule starts blank"
    return "The whole rule is replaced"


def cells_line(edits: CellEdits) -> str:
    def cell(project: str, header: str, old: str, new: str) -> str:
        if header == edits.after.rating_header:
            return f"{project} rated {new}" if new else f"{project} is no longer rated"
        return f"{project}: {header} from {old or 'blank'} to {new or 'blank'}"

    parts = [f"{old} renamed to {new}" for old, new in edits.renamed.items()]
    if len(edits.cells) <= _NAMED:
        parts += [cell(*each) for each in edits.cells]
    else:
        projects = list(dict.fromkeys(project for project, *_ in edits.cells))
        parts.append(f"{len(edits.cells):,} cells changed, of {some_of(projects, _NAMED)}")
    parts += [
        f"{some_of(names, _NAMED)} {verb}"
        for names, verb in ((edits.added, "added"), (edits.removed, "removed"))
        if names
    ]
    return f"{some_of(parts, _NAMED) or 'The table changed'}."


def settings_line(old: Settings, new: Settings) -> str:
    def phrases(settings: Settings) -> list[str]:
        return [
            f"the kind of rule to {settings.family}",
            f"the formulation to {METHODS[settings.method].label}",
            f"the completion to {COMPLETIONS[settings.completion].label}",
            f"the preference to {PREFERENCES[settings.prefer].label}",
            f"Strict {'on' if settings.strict else 'off'}",
            f"the time limit to {settings.time_limit:g} s",
            f"the seed to {settings.seed}",
        ]

    return f"Set {listed(each for each in phrases(new) if each not in phrases(old))}."


def settings_in_words(settings: Settings) -> dict[str, str]:
    return {
        "Kind of rule": str(settings.family),
        "Preference": PREFERENCES[settings.prefer].label,
        "Overruling ratings": "Not allowed" if settings.strict else "Allowed",
        "Formulation": METHODS[settings.method].label,
        "Completion": COMPLETIONS[settings.completion].label,
        "Time limit": f"{settings.time_limit:g} s",
        "Seed": str(settings.seed),
    }


def outcome_sentences(outcome: Outcome) -> str:
    """'The rule changed, and 2 other projects moved: Tram to ★★ and Pier to ★.'"""
    project = "other project" if outcome.rerated else "project"
    moved = some_of([f"{name} to {label}" for name, label in outcome.moved], _NAMED)
    who = f", and {counted(len(outcome.moved), project)} moved: {moved}" if moved else ""
    if outcome.rule_changed:
        sentences = [f"The rule changed{who or f', and no {project} moved'}."]
    else:
        sentences = [f"The {'fixed ' if outcome.fixed else ''}rule stays{who}."]
    if against := [*outcome.overruled, *(f"“{each}”" for each in outcome.broken)]:
        sentences.append(f"It goes against {some_of(against, _NAMED)}.")
    return " ".join(sentences)
