"""The stars, words and headers that need no explaining."""

import re
from collections.abc import Collection

from ncs_core.problem import MAX_CATEGORIES
from ncs_core.tables.spelling import plain_words

NO_STAR = "☆"
_MOST_BARE_STARS = 10
_STAR_SIGNS = re.compile("(?P<full>[★*⋆⭐✭✮✯∗＊🌟]*)(?P<empty>[☆✩]*)")
_STAR_WORDS = re.compile(r"([0-9]{1,2})-?(?:stars?|[ée]toiles?|sterne?|[★*⋆⭐])", re.IGNORECASE)
_WHOLE = re.compile(r"([0-9]{1,9})(?:[.,]0{1,2})?")

# Worst or least first; a slash joins the words of one rank.
_AMOUNTS = (
    "none/nil, very low/vlow, low, medium/med/moderate/mid/average, high, very high/vhigh",
    "none, very small/tiny, small, medium/med, large/big, very large/huge",
    "very short, short, medium, long, very long",
    "none, negligible, minor, moderate, major, severe, critical",
    "never, rarely, sometimes, often, always",
    "no/n/false/non/nein/faux/falsch, partly/partial/maybe, yes/y/true/oui/ja/vrai/wahr",
    "nul/aucun, tres faible, faible/bas, moyen/moyenne, fort/forte/eleve/elevee/haut, tres fort/tres eleve",
)
_MERITS = (
    "very poor/very bad/terrible, poor/bad, fair/average/neutral/medium/ok/acceptable, good, very good, excellent,"
    " outstanding",
    "very weak, weak, medium/moderate/average, strong, very strong",
    "reject/rejected/refused, waitlist/maybe, accept/accepted/approve/approved",
    "fail/failed, pass/passed, merit, distinction",
    "bronze, silver, gold, platinum",
    "strongly disagree, disagree, neutral, agree, strongly agree",
    "tres mauvais, mauvais, mediocre, passable, moyen, assez bien, bon/bien, tres bon/tres bien, excellent",
)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_COSTS = _words("cost costs price prices delay delays duration expense expenses capex opex risk cout couts prix")
_COSTS |= _words("delai duree risque kosten preis")
_GAINS = _words("saving savings saved reduction reduced avoided benefit effectiveness efficiency control recovery")
_GAINS |= _words("mitigation management score rating performance quality value adjusted selling sale sales reduit")
_RATINGS = _words("rating ratings category class stars star assignment decision verdict categorie classe etoiles")
_NAMES = _words("name names project projects alternative alternatives title candidate option item nom projet")
_KEYS = _words("id # no nr n° number ref reference code key index row")
_NOTES = _words("note notes comment comments remark remarks description commentaire commentaires")


def star_count(cell: str) -> tuple[int, int] | None:
    """The stars given, and the stars that could have been: ★★☆ is (2, 3)."""
    text = "".join(cell.split()).replace("\ufe0f", "").replace("\ufe0e", "")
    if found := _STAR_WORDS.fullmatch(text):
        return int(found[1]), int(found[1])
    found = _STAR_SIGNS.fullmatch(text)
    return (len(found["full"]), len(text)) if found and text else None


def whole_number(cell: str) -> int | None:
    return int(found[1]) if (found := _WHOLE.fullmatch(cell)) else None


def star_label(count: int) -> str:
    return "★" * count or NO_STAR


def star_order(cells: Collection[str]) -> tuple[str, ...]:
    """The levels that stars or whole numbers imply, those that nobody got included; () for other cells."""
    starred = [count for cell in cells if (count := star_count(cell))]
    bare = [number for cell in cells if (number := whole_number(cell)) is not None]
    if not cells or len(starred) + len(bare) < len(cells):
        return ()
    least = min([1, *bare, *(given for given, _ in starred)])
    most = max([*bare, *(possible for _, possible in starred)])
    if most > (MAX_CATEGORIES if starred else _MOST_BARE_STARS):
        return () if starred else tuple(map(str, sorted(set(bare))))
    if least == 0 and not starred:
        return tuple(map(str, range(max(most, 1) + 1)))
    return tuple(map(star_label, range(least, (most if most > least else 3) + 1)))


def familiar_order(cells: Collection[str], *, less_is_better: bool = False) -> tuple[str, ...]:
    """Familiar words as first written, worst first; () for other cells."""
    written: dict[str, str] = {}
    for cell in cells:
        written.setdefault(cell.casefold(), cell)
    for family in (*_AMOUNTS, *_MERITS) if written else ():
        rungs = [rung.split("/") for rung in family.split(", ")]
        rank = {word: position for position, rung in enumerate(rungs) for word in rung}
        # Signs count: "good+" is not "good".
        keys = {cell: " ".join(plain_words(cell)) if cell[-1].isalpha() else "" for cell in written.values()}
        ranked = {rank[key]: cell for cell, key in keys.items() if key in rank}
        if len(ranked) == len(written):
            if len(ranked) == 1:
                ranked = {0: rungs[0][0], len(rungs) - 1: rungs[-1][0]} | ranked
            return tuple(ranked[rung] for rung in sorted(ranked, reverse=less_is_better and family in _AMOUNTS))
    return ()


def _head_words(header: str) -> list[str]:
    return plain_words(re.sub(r"[(\[].*", "", header))


def says_cost(header: str) -> bool:
    words = set(_head_words(header))
    return bool(words & _COSTS) and not words & _GAINS


def says_rating(header: str) -> bool:
    """'Rating' and 'Final rating' do; 'Safety rating' is a criterion."""
    words = set(_head_words(header)) - _words("final overall committee s jury our the project")
    return bool(words) and words <= _RATINGS


def says_name(header: str) -> bool:
    words = _head_words(header)
    return bool(words) and (set(words) <= _NAMES or words[-1] == "name")


def says_key(header: str) -> bool:
    words = _head_words(header)
    return bool(words) and (set(words) <= _KEYS | _NAMES or words[-1] == "id" or words[0] == "unnamed")


def says_note(header: str) -> bool:
    return bool(set(_head_words(header)) & _NOTES)
