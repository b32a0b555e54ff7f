# PyInstaller's specification, the same for every system.
import os
import sys

from baseliner import __version__
from package import contents, licences, macos
from package.layout import BUNDLE_ID, FILES, HERE, LICENCES, NAME, WORK

found = Analysis(
    [FILES / "entry.py"],
    hookspath=[HERE / "hooks"],
    hiddenimports=contents.HIDDEN_MODULES,
    excludes=contents.UNUSED_MODULES,
    datas=contents.data_files(),
)
if sys.platform == "linux":
    # The system's own fit its graphics drivers, and get its security updates.
    found.exclude_system_libraries()
found.binaries, found.datas = contents.trimmed(found.binaries), contents.trimmed(found.datas)
contents.refuse_the_coordinators_side(name for name, *_ in found.pure)
licences.write(WORK / LICENCES, [source for _, source, _ in found.pure + found.binaries + found.datas])
found.datas.append((f"baseliner/_data/{LICENCES}", str(WORK / LICENCES), "DATA"))

program = EXE(
    PYZ(found.pure),
    found.scripts,
    [("X utf8", None, "OPTION")],
    exclude_binaries=True,
    name=NAME,
    console=False,
    upx=False,
    icon=str(WORK / "icon.ico") if sys.platform == "win32" else None,
    codesign_identity=os.environ.get("MACOS_IDENTITY") or None,
    entitlements_file=str(FILES / "entitlements.plist"),
)
folder = COLLECT(program, found.binaries, found.datas, name=NAME, upx=False)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=f"{NAME}.app",
        icon=str(WORK / "icon.icns"),
        bundle_identifier=BUNDLE_ID,
        version=__version__,
        info_plist=macos.INFO,
    )
