"""A disk image, notarised where there is an Apple account. PyInstaller has signed the app."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

from baseliner import __version__
from baseliner.kit import SUFFIX
from package.layout import BUNDLE_ID, DIST, FROZEN, NAME

_KIT_TYPE = f"{BUNDLE_ID}.kit"
INFO = {
    "LSMinimumSystemVersion": "14.0",
    "NSHighResolutionCapable": True,
    "CFBundleLocalizations": ["en", "zh-Hans"],
    "NSDocumentsFolderUsageDescription": "Your results file is saved there.",
    # App Nap would delay the heartbeats of a hidden window, and that time would count as a gap.
    "NSAppSleepDisabled": True,
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "Baseliner kit",
            "CFBundleTypeRole": "Viewer",
            "CFBundleTypeIconFile": "icon.icns",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [_KIT_TYPE],
        }
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _KIT_TYPE,
            "UTTypeDescription": "Baseliner kit",
            "UTTypeConformsTo": ["public.data"],
            "UTTypeTagSpecification": {"public.filename-extension": [SUFFIX.lstrip(".")]},
        }
    ],
}


def make_dmg() -> Path:
    chip = "apple-silicon" if platform.machine() == "arm64" else "intel"
    made, volume = DIST / f"{NAME}-{__version__}-macos-{chip}.dmg", FROZEN / "volume"
    volume.mkdir()
    shutil.move(FROZEN / f"{NAME}.app", volume)
    (volume / "Applications").symlink_to("/Applications")
    _run(
        "hdiutil", "create", "-ov", "-format", "ULMO", "-volname", NAME, "-srcfolder", volume, made
    )
    if identity := os.environ.get("MACOS_IDENTITY"):
        _run("codesign", "--sign", identity, "--timestamp", made)
    if identity and (account := os.environ.get("APPLE_ID")):
        login = "--team-id", os.environ["APPLE_TEAM_ID"], "--password", os.environ["APPLE_PASSWORD"]
        _run("xcrun", "notarytool", "submit", made, "--wait", "--apple-id", account, *login)
        _run("xcrun", "stapler", "staple", made)
    return made


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True)
