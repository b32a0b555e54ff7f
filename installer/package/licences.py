"""The licences of all that the package holds, gathered from the libraries themselves."""

import builtins
import platform
import re
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

from package.layout import HERE

_IS_LICENCE = re.compile(r"(licen[cs]e|copying|notice)(?!.*\.pyc?$)", re.IGNORECASE)


def write(path: Path, sources: Iterable[str]) -> None:
    """`sources` are the files that went into the package."""
    python = vars(builtins)["license"]
    repr(python)  # Reads the interpreter's own licence file.
    sections = [
        ("Third-party software in Baseliner", _read(HERE / "licences" / "README.txt")),
        (f"Python {platform.python_version()}", "\n".join(python._Printer__lines)),
        *map(_section, sorted(_used(sources), key=lambda each: each.name.lower())),
        *((each.stem, _read(each)) for each in sorted((HERE / "licences").glob("*GPL*"))),
    ]
    rule = "=" * 79
    text = "".join(f"{rule}\n{title}\n{rule}\n\n{body.strip()}\n\n" for title, body in sections)
    path.write_text(text, encoding="utf-8")


def _used(sources: Iterable[str]) -> Iterator[Distribution]:
    taken = {Path(each) for each in sources if each}
    for library in distributions():
        own = (Path(str(each.locate())) for each in library.files or ())
        if library.name != "baseliner" and not taken.isdisjoint(own):
            yield library


def _section(library: Distribution) -> tuple[str, str]:
    texts = [
        _read(Path(str(each.locate())))
        for each in library.files or ()
        if _IS_LICENCE.match(each.name) or "licenses" in each.parts[:2]
    ]
    stated = library.metadata.get_all("License-Expression") or library.metadata.get_all("License")
    if not (texts or stated):
        raise SystemExit(f"{library.name} names no licence, so it cannot be shipped.")
    return f"{library.name} {library.version}", "\n\n".join(dict.fromkeys(texts or stated or ()))


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
