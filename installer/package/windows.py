"""A set-up program that needs no administrator."""

import os
import shutil
import subprocess
from pathlib import Path

from baseliner import __version__
from package.layout import DIST, FILES, FROZEN, NAME, WORK


def make_setup() -> Path:
    made = DIST / f"{NAME}-{__version__}-windows-setup.exe"
    _sign(FROZEN / NAME / f"{NAME}.exe")
    values = {
        "VERSION": __version__,
        "FOLDER": FROZEN / NAME,
        "ICON": WORK / "icon.ico",
        "OUT": made,
    }
    nsis = shutil.which("makensis") or r"C:\Program Files (x86)\NSIS\makensis.exe"
    defined = [f"-D{name}={value}" for name, value in values.items()]
    subprocess.run(
        [nsis, "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defined, str(FILES / "setup.nsi")],
        check=True,
    )
    _sign(made)
    return made


def _sign(path: Path) -> None:
    if not (certificate := os.environ.get("WINDOWS_CERTIFICATE_FILE")):
        return
    kits = Path(r"C:\Program Files (x86)\Windows Kits\10\bin")
    tool = shutil.which("signtool") or max(kits.glob("*/x64/signtool.exe"))
    key = ["/f", certificate, "/p", os.environ.get("WINDOWS_CERTIFICATE_PASSWORD", "")]
    stamp = ["/tr", "http://timestamp.digicert.com", "/td", "SHA256"]
    subprocess.run([tool, "sign", "/fd", "SHA256", *key, *stamp, path], check=True)
