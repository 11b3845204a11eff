"""Download buttons. Each file is built when it is asked for, off the page's thread."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ncs_core.saving import file_stems
from ncs_core.server.downloads import Download
from ncs_core.server.gate import DOWNLOADS
from ncs_core.study import Study
from ncs_core.study.dossier import Dossier
from ncs_core.study.file import SUFFIX
from pages.common import services, session


def download(label: str, name: str, suffix: str, build: Callable[[], bytes | str], key: str | None = None) -> None:
    """`name` is users' text, and is made safe as a file name."""
    stem = file_stems([name])[0]
    tab = session.tab()
    offer = Download((tab.desk or session.desk()).owner, stem + suffix, build)
    if earlier := tab.downloads.get((label, key)):
        offer.token = earlier.token  # a click that crosses a redraw must still find its file
    tab.downloads[label, key] = services.downloads.offered[offer.token] = offer
    st.link_button(label, f".{DOWNLOADS}{offer.token}", icon=":material/download:")


def study_download(name: str, build: Callable[[], bytes], key: str | None = None) -> None:
    download("Study file", name, SUFFIX, build, key)


def report_download(name: str, dossier: Callable[[], Dossier], key: str | None = None) -> None:
    owner = session.desk().owner

    def report() -> str:
        from ncs_core.report import html_report

        return html_report(found := dossier(), time_limit=session.time_limit(found.study, owner))

    download("Report (HTML)", name, "-report.html", report, key)


def report_downloads(study: Study) -> None:
    """The report and the workbook, for a study that has a current model."""
    model = study.model
    if model is None:
        return

    def live_workbook() -> bytes:
        from ncs_core.report.workbook import workbook

        return workbook(study.table, model)

    desk = session.desk()
    report_download(study.name, partial(desk.dossier, desk.saved))
    download("Workbook with live formulas (xlsx)", study.name, "-workbook.xlsx", live_workbook)
