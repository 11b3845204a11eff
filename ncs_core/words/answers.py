"""How sure a category is, what a change would move, and which projects are selected."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ncs_core.text import counted, listed, percent, quoted

if TYPE_CHECKING:
    from ncs_core.analysis import Certainty, Comparison, Portfolio, Question
    from ncs_core.study.stops import Effect

_REMOTE = 0.05
CHANCES_NOTE = "The chances are estimates, and allow for a committee that departs from its own rule."


def proof_phrase(sure: Certainty) -> str:
    """What is proven."""
    if sure.possible is None:
        return "It is undecided what the other rules that fit give"
    if len(sure.possible) > 1:
        return f"Rules that fit give {listed(map(quoted, sure.possible), 'or')}"
    because = f", because of {listed(sure.forced_by)}" if sure.forced_by else ""
    return f"Every rule that fits gives {quoted(sure.possible[0])}{because}"


def chances_phrase(sure: Certainty) -> str:
    """The likeliest first, without the remote ones."""
    likely = sorted((each for each in sure.chances.items() if each[1] >= _REMOTE), key=lambda each: -each[1])
    return ", ".join(f"{label} {percent(chance)}" for label, chance in likely)


def certainty_sentences(sure: Certainty) -> str:
    close = ""
    if sure.verdict and sure.rival:
        own, rival = quoted(sure.verdict), quoted(sure.rival)
        close = f"A close call between {own} and {rival}. "
        if sure.chances[sure.rival] > sure.chances[sure.verdict]:
            close = f"A close call: this rule gives {own}, but the committee is likelier to give {rival}. "
    slips = "But a committee can depart from its rule. " if len(sure.possible or ()) == 1 else ""
    chances = f"{slips}The chance that the committee gives such a project each rating:"
    return f"{close}{proof_phrase(sure)}. {chances} {chances_phrase(sure)}."


def verdict_headline(project: str, category: str, sure: Certainty | None) -> str:
    if sure and sure.rival:
        joint = "but likelier" if sure.chances[sure.rival] > sure.chances[category] else "or"
        return f"{project} is a close call: {quoted(category)} by this rule, {joint} {quoted(sure.rival)}"
    return f"{project} gets {quoted(category)}"


def basis_note(question: Question) -> str:
    """What "every rule that fits" means."""
    aside = [(len(question.overruled), "rating"), (len(question.broken), "belief")]
    rest = listed(counted(count, noun) for count, noun in aside if count)
    note = f"“Every rule that fits” means every {question.family} rule"
    return (
        f"{note}, setting aside the {rest} that this rule goes against." if rest else f"{note} that fits the ratings."
    )


def comparison_headline(change: Comparison) -> str:
    moved = counted(len(change.moved), "project moves", "projects move") if len(change.moved) else "No project moves"
    broken = counted(len(change.broken), "rating") if change.broken else "no rating"
    mended = f"; {counted(len(change.mended), 'overruled rating')} would hold" if change.mended else ""
    return f"{moved}, and {broken} would break{mended}"


def moves_phrase(moves: Sequence[Sequence[str]], count: int) -> str:
    """'Tram and Pier to ★★; Quay to ★; 3 more', from the first (project, category) of `count`."""
    groups: dict[str, list[str]] = {}
    for project, label in moves:
        groups.setdefault(label, []).append(project)
    rest = [f"{count - len(moves):,} more"] if count > len(moves) else []
    return "; ".join([*(f"{listed(names)} to {quoted(label)}" for label, names in groups.items()), *rest])


def effect_lines(effect: Effect) -> list[str]:
    """Who would move at a threshold's stop, and which ratings would break."""
    moved, broken, rest = effect.moved, effect.broken, effect.broken - len(effect.breaks)
    moves, breaks = moves_phrase(effect.moves, moved), listed([*effect.breaks, *([f"{rest:,} more"] if rest else [])])
    return [
        f"{counted(moved, 'project moves', 'projects move')}: {moves}." if moved else "No project moves.",
        f"{counted(broken, 'rating')} would break: {breaks}." if broken else "No rating would break.",
    ]


def portfolio_headline(portfolio: Portfolio, categories: Sequence[str]) -> str:
    parts = [f"{count:,} rated {label}" for count, label in zip(portfolio.counts, categories, strict=True) if count]
    total = f"The best selection has {counted(len(portfolio.selected), 'project')}"
    return f"{total}: {listed(parts[::-1])}" if parts else total


def too_low_sentence(project: str, category: str, lowest: str) -> str:
    return f"{project} is rated {category}, and only projects rated {lowest} or better may be selected."


def left_out_sentence(project: str, best: Portfolio, forced: Portfolio | None, categories: Sequence[str]) -> str:
    """`forced` is the best selection that includes the project."""
    if forced is None:
        return f"No selection that includes {project} meets the limits."
    if project in best.selected:
        return f"{project} is selected."
    out = listed(name for name in best.selected if name not in forced.selected)
    swap = f"Taking {project} would push out {out}" if out else f"{project} could be taken"
    if forced.counts == best.counts:
        return f"{swap}, for an equally good portfolio: the choice is the committee's."
    level = max(c for c, count in enumerate(best.counts) if forced.counts[c] != count)
    fewer = counted(forced.counts[level], f"{categories[level]} project")
    return f"{swap}, leaving {fewer} instead of {best.counts[level]}."
