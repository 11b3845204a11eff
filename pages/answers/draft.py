"""The changed table and rule that a tab is trying out. The study stays as it is until they are adopted."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from ncs_core.model import Model
from ncs_core.problem import Table
from pages.common import session


@dataclass
class Draft:
    """`version` rises with each change, and renews the widgets that show the draft."""

    base: tuple[Table, Model]
    table: Table
    model: Model
    version: int = 0

    @classmethod
    def of(cls, table: Table, model: Model) -> "Draft":
        """This tab's draft, started again if the study has changed under it."""
        draft: Draft | None = st.session_state.get("draft")
        if draft is None or draft.base != (table, model):
            draft = st.session_state["draft"] = cls((table, model), table, model, draft.version + 1 if draft else 0)
        return draft

    @property
    def changed(self) -> bool:
        return (self.table, self.model) != self.base

    def change(self, edit: Callable[[], Table | Model]) -> None:
        """A widget's callback. A refused edit is shown, and changes nothing."""
        self.version += 1
        with session.reporting():
            changed = edit()
            if isinstance(changed, Model):
                self.model = changed
            else:
                self.table = changed

    def reset(self) -> None:
        self.table, self.model = self.base
        self.version += 1

    def text_input(
        self, label: str, text: str, key: str, edit: Callable[[str], Table | Model], hint: str | None = None
    ) -> None:
        key = f"{key}-{self.version}"
        st.text_input(
            label, text, key=key, help=hint, on_change=lambda: self.change(lambda: edit(st.session_state[key]))
        )
