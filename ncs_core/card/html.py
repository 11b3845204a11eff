"""The card as HTML, for the app, the report and notebooks."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from ncs_core.card.card import UNUSED, Card, Dots, criteria_shown
from ncs_core.colors import level_color
from ncs_core.problem import Criterion, Span
from ncs_core.text import counted, quoted, some_of
from ncs_core.upsets import Votes
from ncs_core.words.rule import coalition_name, how_many, rule_in_words

if TYPE_CHECKING:
    from ncs_core.model.sorter import Sorter

_NAMED = 3


@cache
def card_css() -> str:
    return (files(__package__) / "card.css").read_text("utf-8")


def card_html(
    model: Sorter,
    *,
    sentences: bool = True,
    before: Sorter | None = None,
    typed: Callable[[Criterion, Span], str] | None = None,
) -> str:
    """With `sentences`, the rule in words lies folded under the card. What differs from `before` is marked.

    With `typed`, which gives a threshold as a person types it, the numbers are fields.
    """
    card, before, rows = Card.of(model), before or model, criteria_shown(model, before)
    if isinstance(key := card.keys[0], Dots) and key.shares:
        rows.sort(key=lambda i: key.shares.index(share) if (share := key.share_of(i)) else len(key.shares))
    earlier = card if before is model else Card.of(before)
    folded = [each.name for i, each in enumerate(model.criteria) if i not in rows]
    pairs = (part for key in card.keys if isinstance(key, Votes) for part, _ in key.interactions)
    return _template().render(
        model=model,
        before=before,
        card=card,
        earlier=earlier,
        rows=rows,
        pairs={part: coalition_name(model.criteria, part) for part in pairs},
        colors=[level_color(level + 1, len(model.categories)) for level in model.boundaries],
        typed=typed,
        points_typed=typed and model.family.additivity == 1,
        caption=_caption(model, card, folded),
        paragraphs=rule_in_words(model) if sentences else (),
        unused=UNUSED,
    )


def _caption(model: Sorter, card: Card, folded: list[str]) -> str:
    dots = [key for key in card.keys if isinstance(key, Dots)]
    parts = []
    if len(dots) < len(card.keys):
        parts.append("For each category, add the points of the rows where a project meets the threshold.")
    if any(len(each.coalitions) > 1 and not each.one_of_each for each in dots):
        parts.append("Each upright line of dots is one way: meet the category's threshold on every row with a dot.")
    if any(each.shares for each in dots):
        parts.append("In each group, a project must meet as many of the category's thresholds as it says.")
    if any(each.one_of_each and each.coalitions for each in dots):
        parts.append("Of each column of hollow dots, a project must meet one.")
    if any(each.cut for each in dots):
        parts.append("There are more ways than fit here.")
    vetoes = " and has no veto" if model.tolerated else ""
    parts.append(
        f"A project gets the best category where it has what is needed{vetoes}, "
        f"and otherwise {quoted(model.categories[0])}."
    )
    if folded:
        parts.append(f"{counted(len(folded), 'criterion plays', 'criteria play')} no part: {some_of(folded, _NAMED)}.")
    return " ".join(parts)


def _width(key: Votes | Dots | None) -> int:
    """In columns of the table."""
    return 2 if isinstance(key, Dots) and key.shares and key.coalitions else int(key is not None)


@cache
def _template() -> Any:
    from jinja2 import Environment, PackageLoader, StrictUndefined  # learning never needs it

    loader = PackageLoader(__package__, "")
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    pages.tests["dots"] = lambda key: isinstance(key, Dots)
    pages.globals["how_many"] = how_many
    pages.globals["width"] = _width
    pages.globals["has"] = lambda mask, i: mask >> i & 1
    return pages.get_template("card.html")
