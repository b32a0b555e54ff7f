"""A Debian package, which also tells the desktop what a kit is."""

import platform
import shutil
import subprocess
from pathlib import Path

from baseliner import __version__
from package.layout import DIST, FILES, FROZEN, ICON, LICENCES, NAME, ROOT, SUMMARY, WORK

# For the interpreter inside the package, and for "Show the file".
_ALSO_NEEDED = (
    "libexpat1 libffi8 liblzma5 libsqlite3-0 libssl3t64|libssl3 libuuid1 zlib1g xdg-utils"
)
_FOR_DOUBLE_CLICKS = "desktop-file-utils hicolor-icon-theme shared-mime-info"
_HOME = "opt/baseliner"
_PLACES = {
    "usr/share/applications/baseliner.desktop": FILES / "baseliner.desktop",
    "usr/share/mime/packages/baseliner.xml": FILES / "baseliner.xml",
    "usr/share/icons/hicolor/scalable/apps/baseliner.svg": ICON,
    "usr/share/doc/baseliner/copyright": ROOT / "LICENSE",
    f"usr/share/doc/baseliner/{LICENCES}": WORK / LICENCES,
    f"{_HOME}/apparmor-profile": FILES / "apparmor-profile",
    "DEBIAN/postinst": FILES / "postinst",
    "DEBIAN/postrm": FILES / "postrm",
}


def make_deb() -> Path:
    tree = FROZEN / "deb"
    shutil.move(FROZEN / NAME, tree / _HOME)
    for place, source in _PLACES.items():
        (tree / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, tree / place)
    parts = [each for each in (tree, *tree.rglob("*")) if not each.is_symlink()]
    for each in parts:  # Whatever the builder's umask.
        each.chmod(0o755 if each.is_dir() or each.stat().st_mode & 0o100 else 0o644)
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    control = {
        "Package": "baseliner",
        "Version": __version__,
        "Architecture": architecture,
        "Maintainer": "The Baseliner project",
        "Section": "science",
        "Installed-Size": sum(each.stat().st_size for each in parts) // 1024,
        "Depends": ", ".join(_dependencies()),
        "Description": f"{SUMMARY}\n Opens the kits of video deep-research studies.",
    }
    lines = (f"{name}: {value}\n" for name, value in control.items())
    (tree / "DEBIAN" / "control").write_text("".join(lines), encoding="utf-8")
    made = DIST / f"baseliner_{__version__}_{architecture}.deb"
    subprocess.run(["dpkg-deb", "--root-owner-group", "-Zxz", "--build", tree, made], check=True)
    return made


def _dependencies() -> list[str]:
    listed = (ROOT / "installer" / "system-packages.txt").read_text(encoding="utf-8").splitlines()
    names = [line for line in listed if not line.startswith("#")]
    names += [*_ALSO_NEEDED.split(), *_FOR_DOUBLE_CLICKS.split()]
    # The interpreter was built against this system's C library, and needs one at least as new.
    return [f"libc6 (>= {platform.libc_ver()[1]})", *(name.replace("|", " | ") for name in names)]
