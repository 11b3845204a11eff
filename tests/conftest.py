from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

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
