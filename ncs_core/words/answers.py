"""How sure a category is, what a change would move, and which projects are selected."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ncs_core.text import counted, listed, percent

if TYPE_CHECKING:
    from ncs_core.analysis import Certainty, Comparison, Portfolio, Question

_REMOTE = 0.05
CHANCES_NOTE = "The chances are estimates, and allow for a committee that departs from its own rule."


def proof_phrase(sure: Certainty) -> str:
    """What is proven."""
    if sure.possible is None:
        return "It is undecided what the other rules that fit give"
    if len(sure.possible) > 1:
        return f"Rules that fit give {listed(sure.possible, 'or')}"
    because = f", because of {listed(sure.forced_by)}" if sure.forced_by else ""
    return f"Every rule that fits gives {sure.possible[0]}{because}"


def chances_phrase(sure: Certainty) -> str:
    """The likeliest first, without the remote ones."""
    likely = sorted((each for each in sure.chances.items() if each[1] >= _REMOTE), key=lambda each: -each[1])
    return ", ".join(f"{label} {percent(chance)}" for label, chance in likely)


def certainty_sentences(sure: Certainty) -> str:
    close = f"A close call between {sure.verdict} and {sure.rival}. " if sure.rival else ""
    if sure.verdict and sure.rival and sure.chances[sure.rival] > sure.chances[sure.verdict]:
        close = f"A close call: this rule gives {sure.verdict}, but the committee is likelier to give {sure.rival}. "
    return f"{close}{proof_phrase(sure)}. The chance that the committee gives each rating: {chances_phrase(sure)}."


def verdict_headline(project: str, category: str, sure: Certainty | None) -> str:
    if sure and sure.rival:
        joint = "but likelier" if sure.chances[sure.rival] > sure.chances[category] else "or"
        return f"{project} is a close call: {category} by this rule, {joint} {sure.rival}"
    return f"{project} gets {category}"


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
