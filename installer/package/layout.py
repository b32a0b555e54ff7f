"""Where the package's parts come from and go to."""

from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT, FILES = HERE.parents[1], HERE / "files"
WORK, DIST = ROOT / "build" / "package", ROOT / "dist"
FROZEN = WORK / "frozen"
ICON = ROOT / "study_config" / "icon.svg"
NAME, SUMMARY = "Baseliner", "Take part in a human-baseline study"
BUNDLE_ID = "org.baseliner.Baseliner"
LICENCES = "THIRD-PARTY-LICENCES.txt"
