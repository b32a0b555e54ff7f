"""A study: its folder, settings and database."""

from baseliner.study.folder import Study
from baseliner.study.settings import Design, Settings, Tier

__all__ = ["Design", "Settings", "Study", "Tier"]
