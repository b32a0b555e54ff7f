"""On any system: install the package from dist/, run its doctor, and open a kit as a click would.

It changes the computer that it runs on, so it is for a throwaway one.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from baseliner import locations
from baseliner.ids import derived_id
from support.screen import wait_for
from support.studies import ROOT, kit_for, make_study
from support.web import BROWSER_SETTINGS


def prove_the_installed_program(folder):
    program = {"win32": _on_windows, "darwin": _on_macos}.get(sys.platform, _on_linux)(folder)
    ended = subprocess.run([program, "--doctor", folder / "support.txt"], timeout=300, check=False)
    print((folder / "support.txt").read_text(encoding="utf-8"))
    ended.check_returncode()

    # Nothing is fetched before consent, which nobody gives here.
    study = make_study(folder, 1, 1, per_task=1, settings=BROWSER_SETTINGS)
    kit = shutil.copy(kit_for(study), folder / "任务包 1.blkit")
    if sys.platform == "win32":
        os.startfile(kit)
    else:
        opener = ["open"] if sys.platform == "darwin" else ["gio", "open"]
        subprocess.run([*opener, kit], check=True, stdout=subprocess.DEVNULL)
    journal = locations.data_folder() / "journals" / derived_id(study.study_id, "P001")
    wait_for((journal / "journal.sqlite").exists, seconds=120)


def _on_windows(folder):
    (setup,) = ROOT.glob("dist/*.exe")
    subprocess.run([setup, "/S"], check=True)
    return Path(os.environ["LOCALAPPDATA"], "Programs", "Baseliner", "Baseliner.exe")


def _on_macos(folder):
    (image,), app = ROOT.glob("dist/*.dmg"), Path("/Applications/Baseliner.app")
    services = Path("/System/Library/Frameworks/CoreServices.framework/Frameworks")
    for command in (
        ["hdiutil", "attach", image, "-nobrowse", "-mountpoint", folder / "volume"],
        ["ditto", folder / "volume" / app.name, app],
        ["hdiutil", "detach", folder / "volume"],
        ["codesign", "--verify", "--deep", "--strict", app],
        [services / "LaunchServices.framework" / "Support" / "lsregister", "-f", app],
    ):
        subprocess.run(command, check=True)
    return app / "Contents" / "MacOS" / "Baseliner"


def _on_linux(folder):
    (package,) = ROOT.glob("dist/*.deb")
    subprocess.run(["apt-get", "install", "-y", package, "libglib2.0-bin"], check=True)
    return "/opt/baseliner/Baseliner"
