"""What this visitor has done in the lesson."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import streamlit as st

from ncs_core.store.classes import Progress
from ncs_core.store.database import StoreError
from pages.common import services, session

classes = services.store.classes


@dataclass
class Student:
    """It is kept in the store. While that fails, it lasts as long as the tab."""

    owner: str
    classroom: int
    progress: Progress

    @classmethod
    def here(cls) -> Student:
        visitor = session.visitor()
        key = (visitor.owner or "", visitor.classroom.id if visitor.classroom else 0)
        student: Student = st.session_state.setdefault(f"student-{key[1]}", cls(*key, Progress()))
        with suppress(StoreError):
            student.progress = classes.attend(*key, student.progress)
        return student

    def advance(self, change: Callable[[Progress], Progress]) -> None:
        try:
            self.progress = classes.advance(self.owner, self.classroom, change)
        except StoreError:
            self.progress = change(self.progress)
