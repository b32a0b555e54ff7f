"""What the package holds besides the modules that the program imports, and what it leaves out."""

import re
import sys
from collections.abc import Iterable
from importlib.metadata import files
from pathlib import Path

from baseliner import children
from package.layout import ROOT

_SHIPPED = (
    "LICENSE",
    "docs/participant*.md",
    "docs/images/viewing*.png",
    "study_config/clips/check.mp4",
    "study_config/engines.toml",
    "study_config/icon.svg",
    "study_config/languages/*.toml",
)
_INPUT = {"win32": "win32", "darwin": "darwin"}.get(sys.platform, "xorg")
# They are imported by name at run time, or from compiled code.
HIDDEN_MODULES = [
    *children.MODULES,
    "_cffi_backend",
    f"pynput.keyboard._{_INPUT}",
    f"pynput.mouse._{_INPUT}",
]
# Libraries that ours import only if they happen to be there, or for work that we never ask of them.
UNUSED_MODULES = ["PIL", "curses", "polars", "readline", "rich", "setuptools", "tkinter", "yaml"]
_COORDINATORS = {"baseliner.cli", "baseliner.study", "av", "matplotlib", "polars", "sqlalchemy"}
_UNUSED_FILES = re.compile(
    r"""
      Qt6?(EglF|Pdf|Quick3D|SerialPort|VirtualKeyboard)
    | plugins/(egldeviceintegrations|generic|position|printsupport|qmltooling)/
    | plugins/.*q(eglfs|gtk3|linuxfb|minimal|pdf|tvirtualkeyboard|vkkhrdisplay|vnc)
    | qtwebengine_devtools_resources
    | /(?!(qtbase|qtwebengine)_zh_CN)\w+\.qm$
    | locales/(?!en-US|zh-CN)[\w-]+\.pak$
    | \.chk$ | cv2/data/ | opencv_videoio_ffmpeg
    """,
    re.VERBOSE,
)
Entry = tuple[str, str, str]
"""PyInstaller's: the place in the package, the source, and the kind."""


def data_files() -> list[tuple[Path, Path]]:
    """Each source, with its folder in the package."""
    shipped = [path for pattern in _SHIPPED for path in ROOT.glob(pattern)]
    scripts = list(ROOT.glob("app/baseliner/**/*.js"))
    icons = [each for each in files("qtawesome") or () if "materialdesignicons6" in each.name]
    return [
        *((path, "baseliner/_data" / path.parent.relative_to(ROOT)) for path in shipped),
        *((path, path.parent.relative_to(ROOT / "app")) for path in scripts),
        *((Path(each.locate()), Path(each.parent)) for each in icons),
    ]


def trimmed(entries: Iterable[Entry]) -> list[Entry]:
    return [each for each in entries if not _UNUSED_FILES.search(Path(each[0]).as_posix())]


def refuse_the_coordinators_side(modules: Iterable[str]) -> None:
    if strays := _COORDINATORS.intersection(modules):
        raise SystemExit(f"The participant's program now imports {', '.join(sorted(strays))}.")
