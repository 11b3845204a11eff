"""The stars, words and headers that need no explaining."""

import re
from collections.abc import Collection

from ncs_core.problem import MAX_CATEGORIES
from ncs_core.tables.spelling import is_missing, plain_words

NO_STAR = "☆"
_MOST_BARE_STARS = 10
_STAR_SIGNS = re.compile("(?P<full>[★*⋆⭐✭✮✯∗＊🌟]*)(?P<empty>[☆✩]*)")
_STAR_WORDS = re.compile(r"([0-9]{1,2})-?(?:stars?|[ée]toiles?|sterne?|[★*⋆⭐])", re.IGNORECASE)
_WHOLE = re.compile(r"([0-9]{1,9})(?:[.,]0{1,2})?")
_HALVES = re.compile(r"([0-9]{1,2})(?:[.,]50?| ?½) ?(?:stars?|★)?|([★*⭐]*) ?[½⯪⯨]☆*", re.IGNORECASE)
_NUMBERED = re.compile(
    r"(?P<first>-?[0-9]{1,2}) ?(?:[-–—=:.)] ?|\()(?P<after>[^\W\d].*?)\)?"
    r"|(?P<before>[^\W\d].*?) ?\((?P<last>[0-9]{1,2})\)"
)
_SIGNS = re.compile(r"\++|[-−–]+|[0oO=]|\+/?-|±")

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
    "reject/rejected/decline/declined, reserve/reserve list/waitlist, fund/funded, fund with priority",
    "fail/failed, pass/passed, merit, distinction",
    "bronze, silver, gold, platinum",
    "strongly disagree, disagree, neutral, agree, strongly agree",
    "tres mauvais, mauvais, mediocre, passable, moyen, assez bien, bon/bien, tres bon/tres bien, excellent",
)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_COSTS = _words("cost costs price prices delay delays duration expense expenses capex opex risk cout couts prix")
_COSTS |= _words("delai duree risque kosten preis time rank ranking")
_GAINS = _words("saving savings saved reduction reduced avoided benefit effectiveness efficiency control recovery")
_GAINS |= _words("on mitigation management score rating performance quality value adjusted selling sale sales reduit")
_RATINGS = _words("rating ratings stars star assignment decision verdict etoiles")
_CLASSES = _words("category class categorie classe")
_RATERS = _words("committee jury panel board outcome result recommendation")
_PRIORITIES = _words("priority tier rank priorite prio")
_RANKS = _words("rank ranking position rang classement place")
_SUMS = _words("total sum average avg mean weighted overall final aggregate somme moyenne gesamt summe")
_FILLERS = _words("final overall committee s jury our the project")
_NAMES = _words("name names project projects alternative alternatives title candidate option item nom projet")
_NAMES |= _words("proposal proposals application applications")
_KEYS = _words("id # no nr n° number ref reference code key index row")
_REVIEWERS = _words("reviewer referee evaluator assessor evaluateur rapporteur gutachter")
_APPLICANT = _words("applicant applicants investigator pi institution organisation organization department title")
_CONTACT = _words("email mail address contact phone")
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


def half_count(cell: str) -> int | None:
    """In halves of a star: 4.5 and ★★★★½ are 9."""
    if found := _HALVES.fullmatch(cell):
        return 2 * (int(found[1]) if found[1] else len(found[2])) + 1
    whole = stars[0] if (stars := star_count(cell)) else whole_number(cell)
    return None if whole is None else 2 * whole


def half_star_order(cells: Collection[str]) -> tuple[str, ...]:
    """Each half step from the least to the most, where ratings up to five have halves; () for other cells."""
    halves = [count for cell in cells if (count := half_count(cell)) is not None]
    if len(halves) < len(cells) or not any(count % 2 for count in halves) or max(halves) > 10:
        return ()
    return tuple(f"{count / 2:g}" for count in range(min(*halves, max(halves) - 1), max(halves) + 1))


def numbered_word(cell: str) -> tuple[int, str] | None:
    """'4 - Good' and 'Good (4)' are (4, 'Good')."""
    found = _NUMBERED.fullmatch(cell)
    return (int(found["first"] or found["last"]), found["after"] or found["before"]) if found else None


def sign_order(cells: Collection[str]) -> tuple[str, ...]:
    """From -- to ++; () for other cells. Here a lone dash is a level, and no missing score."""
    signs = {cell for cell in cells if _SIGNS.fullmatch(cell) or not is_missing(cell)}
    if not any("+" in cell for cell in signs) or not all(map(_SIGNS.fullmatch, signs)):
        return ()
    by_merit = {2 * cell.count("+") - len(cell) if cell.strip("+-−–") == "" else 0: cell for cell in signs}
    return tuple(by_merit[merit] for merit in sorted(by_merit)) if len(by_merit) == len(signs) > 1 else ()


def _numbered_order(cells: Collection[str], less_is_better: bool) -> tuple[str, ...]:
    """The words say which end is best, where they are familiar."""
    pairs = {cell: pair for cell in cells if (pair := numbered_word(cell))}
    numbers = {number: cell for cell, (number, _) in pairs.items()}
    bare = [whole_number(cell) for cell in cells if cell not in pairs]
    if len(numbers) < max(2, len(pairs)) or None in bare:
        return ()
    numbers = {number: str(number) for number in bare if number is not None} | numbers
    rising = [numbers[number] for number in sorted(numbers)]
    ends = [pairs[cell][1] for cell in rising if cell in pairs]
    known = familiar_order([ends[0], ends[-1]], less_is_better=less_is_better)
    return tuple(rising[::-1] if (known[0] != ends[0] if known else less_is_better) else rising)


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
    if numbered := _numbered_order(written.values(), less_is_better):
        return numbered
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


def _says(header: str, vocabulary: frozenset[str], fillers: frozenset[str] = _FILLERS) -> bool:
    words = set(_head_words(header))
    return bool(words & vocabulary) and words <= vocabulary | fillers


def says_rating(header: str) -> bool:
    """'Rating' and 'Final rating' do; 'Safety rating' is a criterion."""
    return _says(header, _RATINGS | _CLASSES)


def says_class(header: str) -> bool:
    """'Category' may head the rating, or a theme."""
    return _says(header, _CLASSES)


def says_raters(header: str) -> bool:
    return _says(header, _RATERS, _FILLERS | _RATINGS)


def says_priority(header: str) -> bool:
    """Under such a header, 1 is often the best."""
    return _says(header, _PRIORITIES, _FILLERS | _CLASSES | {"level", "funding"})


def says_rank(header: str) -> bool:
    return _says(header, _RANKS)


def says_sum(header: str) -> bool:
    return _says(header, _SUMS | {"score"}, _words("points mark marks grand note of all the"))


def says_name(header: str) -> bool:
    words = _head_words(header)
    return bool(words) and (set(words) <= _NAMES or words[-1] == "name")


def says_key(header: str) -> bool:
    words = _head_words(header)
    return bool(words) and (set(words) <= _KEYS | _NAMES or words[-1] == "id" or words[0] == "unnamed")


def says_note(header: str) -> bool:
    return bool(set(_head_words(header)) & _NOTES)


def says_reviewer(header: str) -> bool:
    return _says(header, _REVIEWERS, _KEYS | {"name", "initials", "s"})


def says_applicant(header: str) -> bool:
    """Who proposes a project, or what it is called."""
    return _says(header, _APPLICANT, _words("lead principal main co host project proposal name s of the"))


def says_contact(header: str) -> bool:
    return _says(header, _CONTACT, _APPLICANT | _words("e postal person s"))
