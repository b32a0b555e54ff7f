import os

import pytest
from hypothesis import HealthCheck, settings

from support.clips import make_clip

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """Three seconds of H.264 with sound."""
    return make_clip(tmp_path_factory.mktemp("clip") / "clip.mp4", seconds=3)
