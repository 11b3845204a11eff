"""The engine's own clauses for a small table, in symbols and in words, and its lazy loop round by round."""

from dataclasses import dataclass
from typing import NamedTuple

from ncs_core.budget import Budget
from ncs_core.family import Family
from ncs_core.lesson.hints import clash, project_of
from ncs_core.lesson.worked import FIRST_TRY, braces, built, with_profiles
from ncs_core.model import Model
from ncs_core.problem import Table
from ncs_core.sat import full, separation
from ncs_core.sat.clashes import Pair
from ncs_core.sat.demands import Demands
from ncs_core.sat.encoding import Encoding
from ncs_core.sat.fit import Fit
from ncs_core.sat.formula import Clause
from ncs_core.sat.oracle import Oracle
from ncs_core.text import listed


class _Meaning(NamedTuple):
    symbol: str
    if_true: str
    if_false: str


class SpokenClause(NamedTuple):
    symbols: str
    words: str


@dataclass(frozen=True)
class Written:
    """A Uc formula in full: how many variables it has, and its clauses by family. Ratings' selectors are left out."""

    variables: int
    families: dict[str, list[SpokenClause]]

    @property
    def clauses(self) -> int:
        return sum(map(len, self.families.values()))


@dataclass(frozen=True)
class Round:
    """The solver's proposed profiles, and the pairs that the loop adds because they are not separated."""

    model: Model
    clashes: list[str]
    pairs_before: int


def written_out(table: Table, method: str) -> Written:
    """`method` is 'coalitions' or 'separation'. The table has the example's criteria."""
    families: dict[str, list[Clause]] = {}
    encoding = Encoding(Demands(table), Family(), lambda name, batch: families.setdefault(name, []).extend(batch))
    full.write_out(encoding, method, Budget())
    owners = {-selector: project_of(encoding.demands, claim) for claim, selector in encoding.selectors.items()}
    meanings = _meanings(encoding)
    about: dict[int, tuple[str, ...]] = {selector: (project,) for selector, project in owners.items()}
    for clause in families.get(separation.FAMILY, []):
        if clause[0] in owners:
            good, bad = about[clause[0]] + about[clause[1]]
            for z, name in zip(clause[2:], (each.name for each in table.criteria), strict=True):
                pair, about[-z] = f"{good} from {bad}", (good, bad)
                meanings[z] = _Meaning(
                    f"z({name},{good},{bad})", f"{name} separates {pair}", f"{name} does not separate {pair}"
                )

    def reading_order(clause: Clause) -> tuple[bool, list[str]]:
        """By project, and last the pairs of a project with itself, which are the hardest to grasp."""
        projects = [project for literal in clause for project in about.get(literal, ())]
        return len(set(projects)) < len(projects), projects

    readings = {
        name: [_read(clause, meanings, owners) for clause in sorted(batch, key=reading_order)]
        for name, batch in families.items()
    }
    return Written(len(meanings), readings)


def _meanings(encoding: Encoding) -> dict[int, _Meaning]:
    table, meanings = encoding.demands.table, {}
    for scale, criterion in enumerate(table.criteria):
        for rank, value in enumerate(map(criterion.show, encoding.demands.ranking.values[scale].tolist())):
            for boundary, level in enumerate(table.categories[1:]):
                score = f"{value} on {criterion.name}"
                meanings[encoding.x.accepts(scale, boundary, rank)] = _Meaning(
                    f"x({criterion.name},{level},{value})", f"{score} reaches {level}", f"{score} misses {level}"
                )
    for (_, mask), y in encoding.coalitions.items():
        meanings[y] = _Meaning(f"y{braces(mask)}", f"{braces(mask)} is sufficient", f"{braces(mask)} is insufficient")
    return meanings


def _read(clause: Clause, meanings: dict[int, _Meaning], owners: dict[int, str]) -> SpokenClause:
    """'A or B or C' is said as 'if not A, then B or C', but for the list of criteria that may separate a pair."""

    def said(literal: int) -> str:
        return meanings[literal].if_true if literal > 0 else meanings[-literal].if_false

    projects = [owners[literal] for literal in clause if literal in owners]
    first, *rest = literals = [literal for literal in clause if literal not in owners]
    if len(projects) == 2:
        words = f"At least one criterion separates {projects[0]} from {projects[1]}"
    else:
        words = f"if {said(-first)}, then {listed(map(said, rest), 'or')}" if rest else said(first)
        words = f"For {projects[0]}: {words}" if projects else words[0].upper() + words[1:]
    return SpokenClause(
        " ∨ ".join(("¬" if literal < 0 else "") + meanings[abs(literal)].symbol for literal in literals), words + "."
    )


def pair_count(table: Table) -> int:
    """The pairs of the full separation formula."""
    passes = Demands(table).passes
    return int(passes.sum() * (~passes).sum())


def lazy_rounds(table: Table) -> list[Round]:
    """From the class's first try. `learn` starts from a better guess, which leaves less to show."""
    demands = Demands(table)
    rounds: list[Round] = []

    def note(fit: Fit, pairs: list[Pair]) -> None:
        model = with_profiles(demands.ranking.profiles(fit.thresholds))
        rounds.append(Round(model, [clash(fit, pair) for pair in pairs], sum(len(each.clashes) for each in rounds)))

    with Oracle(demands, Family(), Budget(), on_round=note) as oracle:
        oracle.set_target(demands.ranking.thresholds(built(FIRST_TRY).profiles))
        oracle.solve(demands.stated)
    return rounds
