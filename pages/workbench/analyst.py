"""What the analyst may want to know about a solve, and files for other tools."""

import io
import zipfile

import streamlit as st

from ncs_core.errors import InputError
from ncs_core.formats import lincs_files
from ncs_core.learning import COMPLETIONS, METHODS, Result, dimacs
from ncs_core.study import Standing, Study
from pages.common.downloads import download
from pages.common.widgets import escape_markdown

_FULL_FORMULAS = ("coalitions", "separation")


def show_analysis(study: Study, result: Result) -> None:
    settings = study.settings
    if study.standing is not Standing.LEARNED:
        st.write("This rule was not learned here, so nothing is proven about it. It was checked by sorting the table.")
    else:
        st.write(
            f"{settings.family} · {METHODS[settings.method].label} · completion: "
            f"{COMPLETIONS[settings.completion].label} · status: {result.status} · {result.seconds:.3f} s"
        )
    if result.formula:
        for noun, counts in (("Variables", result.formula.variables), ("Clauses", result.formula.clauses)):
            st.dataframe({"Family": [*counts, "all"], noun: [*counts.values(), sum(counts.values())]}, hide_index=True)
    with st.container(horizontal=True):
        if result.formula and settings.method in _FULL_FORMULAS and settings.additivity is None:
            download("Formula (DIMACS)", study.name, ".cnf", lambda: _dimacs(study))
        if result.model:
            _offer_lincs(study)


def _dimacs(study: Study) -> str:
    settings = study.settings
    return dimacs(
        study.table, method=settings.method, variant=settings.variant, veto=settings.veto, constraints=study.constraints
    )


def _offer_lincs(study: Study) -> None:
    try:
        files = lincs_files(study.table, study.model)
    except InputError as error:
        st.caption(escape_markdown(str(error)))
        return

    def zipped() -> bytes:
        with zipfile.ZipFile(archive := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as folder:
            for name, text in files.items():
                folder.writestr(name, text)
        return archive.getvalue()

    download("Files for lincs (zip)", study.name, "-lincs.zip", zipped)
