"""The one drawing, in the formats that Windows and macOS want."""

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from package.layout import ICON, WORK


def draw_icons() -> None:
    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(1024, 1024))
    reader.read().save(str(WORK / "icon.png"))
    with Image.open(WORK / "icon.png") as picture:
        picture.save(WORK / "icon.ico")
        picture.save(WORK / "icon.icns")
