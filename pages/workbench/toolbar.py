"""The row of buttons over the card."""

import streamlit as st

from ncs_core.model import Model, model_to_json
from ncs_core.study import Standing, Study, actions
from ncs_core.tables import table_csv, table_xlsx
from pages.common import bound, session
from pages.common.downloads import download, report_downloads, study_download
from pages.workbench import dialogs
from pages.workbench.settings import show_settings


def show_toolbar(study: Study, model: Model | None) -> None:
    bound.button("Open…", dialogs.current().show, "open", icon=":material/folder_open:")
    bound.action(
        "Learn the rule",
        actions.learn_again,
        type="primary" if study.standing is Standing.EXAMPLE else "secondary",
        disabled=not study.learnable,
        help="Start afresh from the ratings. A learned rule follows every edit by itself, and predicts as well.",
    )
    with st.popover("Settings", icon=":material/tune:"), st.container(width=620):
        show_settings(study.settings)
    with st.popover("Download", icon=":material/download:"):
        _show_downloads(study, model)


def _show_downloads(study: Study, model: Model | None) -> None:
    table, name, what = study.table, study.name, "Sorted table" if model else "Table"
    download(f"{what} (CSV)", name, ".csv", lambda: table_csv(table, model))
    download(f"{what} (xlsx)", name, ".xlsx", lambda: table_xlsx(table, model))
    if model:
        download("Rule (JSON)", name, "-model.json", lambda: model_to_json(model))
        report_downloads(study)
    study_download(name, session.desk().file)
