import shutil
import subprocess
import sys

import PyInstaller.__main__

from package import linux, macos, windows
from package.icons import draw_icons
from package.layout import DIST, FROZEN, HERE, WORK


def main() -> None:
    shutil.rmtree(FROZEN, ignore_errors=True)
    for folder in (WORK, DIST):
        folder.mkdir(parents=True, exist_ok=True)
    draw_icons()
    places = ["--workpath", str(WORK / "analysis"), "--distpath", str(FROZEN)]
    PyInstaller.__main__.run([str(HERE / "baseliner.spec"), *places, "--clean", "--log-level=WARN"])
    wrap = {"win32": windows.make_setup, "darwin": macos.make_dmg}.get(sys.platform, linux.make_deb)
    made = wrap()
    print(f"{made} ({made.stat().st_size / 1e6:.0f} MB)")


try:
    main()
except subprocess.CalledProcessError as error:
    # Not the whole command, which may hold a certificate's password.
    sys.exit(f"The build failed: {error.cmd[0]} ended with status {error.returncode}.")
