from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from ncs_core.examples import example
from ncs_core.learning import Settings
from ncs_core.store.store import Store
from ncs_core.study import Study

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of outside tables beside the project."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the outside tables in ../shared are absent")
    return folder


@pytest.fixture(scope="session")
def lincs():
    return pytest.importorskip("lincs", reason="lincs is not installed: pip install '.[peer]'").classification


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
