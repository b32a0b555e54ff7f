"""Icons, drawn from the Material Design font that QtAwesome ships.

Importing QtAwesome itself would take a fifth of the start-up, for a compatibility layer.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap


@cache
def _font() -> tuple[str, dict[str, str]]:
    """Its family, and each icon's code point."""
    package = find_spec("qtawesome")
    assert package is not None
    assert package.submodule_search_locations
    folder = Path(*package.submodule_search_locations, "fonts")
    number = QFontDatabase.addApplicationFont(str(max(folder.glob("materialdesignicons6*.ttf"))))
    codes = json.loads(max(folder.glob("materialdesignicons6*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(number)[0], codes


class _Glyph(QIconEngine):
    def __init__(self, name: str, colour: str, disabled: str):
        super().__init__()
        self._made_from = name, colour, disabled

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        (family, codes), (name, colour, disabled) = _font(), self._made_from
        font = QFont(family)
        font.setPixelSize(max(1, round(0.875 * min(rect.width(), rect.height()))))
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        painter.save()
        painter.setFont(font)
        painter.setPen(disabled if mode == QIcon.Mode.Disabled else colour)
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        made = QPixmap(size)
        made.fill(Qt.GlobalColor.transparent)
        with QPainter(made) as painter:
            self.paint(painter, made.rect(), mode, state)
        return made

    def clone(self) -> "_Glyph":
        return _Glyph(*self._made_from)


@cache
def font_icon(name: str, colour: str, disabled: str) -> QIcon:
    return QIcon(_Glyph(name, colour, disabled))
