"""The talk's two formulas as files."""

import io
from collections.abc import Sequence

from ncs_core.budget import Budget
from ncs_core.constraints import Constraint
from ncs_core.errors import InputError
from ncs_core.family import Family
from ncs_core.learning.columns import as_learned, mostly_blank
from ncs_core.learning.settings import Settings
from ncs_core.problem import Table
from ncs_core.sat import full
from ncs_core.sat.beliefs import add_constraints
from ncs_core.sat.demands import Demands
from ncs_core.sat.encoding import Encoding
from ncs_core.sat.formula import Clause
from ncs_core.sat.quotas import Quotas
from ncs_core.tables.read import takes_frames


@takes_frames
def dimacs(
    table: Table, *, method: str, variant: str = "uc", veto: bool = False, constraints: Sequence[Constraint] = ()
) -> str:
    """The whole formula in DIMACS form. It is satisfiable exactly when a model restores every rating."""
    if method not in full.FORMULATIONS:
        raise InputError("Only method='coalitions' and method='separation' have a whole formula to save.")
    Settings(method=method, variant=variant, veto=veto).check(table, constraints)
    body = io.StringIO()

    def write(_: str, clauses: list[Clause]) -> None:
        body.writelines(f"{' '.join(map(str, clause))} 0\n" for clause in clauses)

    encoding = Encoding(
        Demands(as_learned(table, mostly_blank(table, constraints), ordered=False), constraints),
        Family.of(variant, veto=veto),
        write,
    )
    add_constraints(encoding)
    Quotas(encoding).write_out()
    full.write_out(encoding, method, Budget())
    formula = encoding.formula
    formula.add("every rating is kept", [[selector] for selector in encoding.selectors.values()])
    header = [f"c {count} variables: {family}" for family, count in formula.variables.items()]
    header += [f"c {count} clauses: {family}" for family, count in formula.clauses.items()]
    return "\n".join([*header, f"p cnf {formula.top} {formula.clauses.total()}", body.getvalue()])
