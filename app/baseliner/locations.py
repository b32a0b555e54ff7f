"""Where things are on this computer."""

from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent


def shipped(*parts: str) -> Path:
    """Find shipped data: inside the package in a wheel or frozen build, else in the checkout."""
    packaged = _PACKAGE / "_data"
    return (packaged if packaged.is_dir() else _PACKAGE.parents[1]).joinpath(*parts)


def data_folder() -> Path:
    """Local and never roaming: file syncing corrupts an open SQLite database."""
    return platformdirs.user_data_path("Baseliner", appauthor=False, roaming=False)


def results_folder() -> Path:
    return platformdirs.user_documents_path() / "Baseliner results"
