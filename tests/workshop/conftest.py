from dataclasses import replace

import pytest

from ncs_core.examples import example
from ncs_core.learning import Settings
from ncs_core.workshop import Study
from ncs_core.workshop.store import Store


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path / "studies.sqlite")
    yield store
    store.database.close()


@pytest.fixture
def intro():
    """With the talk's model, and a completion that needs no sampling."""
    return replace(Study.introductory(), settings=Settings(completion="min"))


@pytest.fixture(scope="session")
def committee():
    study = Study("Committee", example("committee"), Settings(completion="min"))
    return study.with_result(study.solve())
