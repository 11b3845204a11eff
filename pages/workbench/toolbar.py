"""The row of buttons under the headline."""

import streamlit as st

from ncs_core.model import Model, model_to_json
from ncs_core.study import Study
from ncs_core.tables import table_csv, table_xlsx
from pages.common import session, work
from pages.common.downloads import download, report_downloads, study_download
from pages.workbench import dialogs
from pages.workbench.settings import show_settings


def show_toolbar(study: Study, model: Model | None) -> None:
    st.button("Open…", icon=":material/folder_open:", on_click=dialogs.show, args=("open",))
    st.button(
        "Learn the rule",
        icon=":material/play_arrow:",
        type="primary" if study.given else "secondary",
        on_click=work.learn_afresh,
        help="Learn a rule afresh from the ratings. After an edit, the rule otherwise moves as little as it can.",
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
        download("Model (JSON)", name, "-model.json", lambda: model_to_json(model))
        report_downloads(study)
    study_download(name, session.desk().file)
