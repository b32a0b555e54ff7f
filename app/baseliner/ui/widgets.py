"""Small builders that keep the windows alike, and keep all text plain."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeAlias

from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QMenu,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QToolButton,
    QWidget,
)

from baseliner.ui import theme

Part: TypeAlias = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""A widget or layout, optionally with its stretch. None is empty space that stretches."""


def label(
    text: str = "",
    role: str = "",
    *,
    wrap: bool = True,
    copyable: bool = False,
    shrinks: bool = True,
) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    if shrinks:  # Or one long word could make the window wider than the screen.
        made.setMinimumWidth(1)
    if copyable:
        made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


def excerpt(text: str, max_lines: int) -> str:
    """The start of any text, in a shape that fits a label: few lines, and long words breakable."""
    start = "\n".join(text[: 60 * max_lines].splitlines()[:max_lines])
    return re.sub(r"(\S{20})(?=\S)", "\\1\u200b", start) + ("…" if len(start) < len(text) else "")


class _Button(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Ctrl+Enter is for the main button alone, also while that one is not ready."""
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            event.ignore()
        else:
            super().keyPressEvent(event)


def button(
    text: str, on_click: Callable[[], object], role: str = "", icon: str = ""
) -> QPushButton:
    made = _Button(text, autoDefault=True)
    made.setProperty("role", role)
    if icon:
        made.setIcon(theme.icon(icon, theme.ON_ACCENT if role == "primary" else theme.MUTED))
    if role == "primary":
        # Only one is ever on screen, so the whole path can be walked with one key.
        shortcut = QShortcut(made)
        shortcut.setKeys([QKeySequence("Ctrl+Return"), QKeySequence("Ctrl+Enter")])
        shortcut.setAutoRepeat(False)
        shortcut.activated.connect(made.click)
    made.clicked.connect(lambda: on_click())
    return made


def tool_button(icon: str, name: str, on_click: Callable[[], object]) -> QToolButton:
    made = QToolButton()
    made.setIcon(theme.icon(icon))
    made.setToolTip(name)
    made.setAccessibleName(name)
    made.clicked.connect(lambda: on_click())
    return made


def drop_down(menu: QMenu, below: QWidget) -> None:
    """Right-aligned, for a button at the window's right edge."""
    corner = below.mapToGlobal(below.rect().bottomRight())
    menu.popup(corner - QPoint(menu.sizeHint().width(), 0))


def picture(icon: str, colour: str = "", size: int = 48) -> QLabel:
    made = QLabel()
    made.setPixmap(theme.icon(icon, colour or theme.ACCENT).pixmap(size))
    return made


def logo(size: int = 56) -> QLabel:
    made = QLabel()
    made.setPixmap(theme.app_icon().pixmap(size))
    return made


def progress_bar(role: str = "") -> QProgressBar:
    made = QProgressBar(textVisible=False)
    made.setProperty("role", role)
    return made


def row(*parts: Part, margin: int = 0, spacing: int = 10) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 10) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, margin, spacing)


def _box(
    direction: QBoxLayout.Direction, parts: tuple[Part, ...], margin: int, spacing: int
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch)
        else:
            box.addWidget(item, stretch)
    return box


def frame(role: str, layout: QLayout) -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


def centred(*parts: Part, role: str = "card", width: int = 600) -> QBoxLayout:
    card = frame(role, column(*parts, margin=32, spacing=14))
    card.setMaximumWidth(width)
    return column(None, row(None, (card, 100), None), None, margin=16)


def scrolling(*parts: Part) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(frame("", column(*parts, None)))
    return area


def bullets(lines: Iterable[str]) -> QBoxLayout:
    def item(line: str) -> QBoxLayout:
        dot = label("•", "muted", wrap=False)
        dot.setAlignment(Qt.AlignmentFlag.AlignTop)
        return row(dot, (label(line), 1), spacing=8)

    return column(*map(item, lines), spacing=4)


def reading_card(title: str, *parts: Part, footer: QLayout) -> QBoxLayout:
    """For text of any length, which the keyboard can scroll."""
    text = scrolling(*parts)
    text.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    card = frame("card", column(label(title, "title"), (text, 1), footer, margin=28, spacing=14))
    card.setMaximumSize(820, 680)
    return row(None, (card, 100), None, margin=18)


def show_folder(folder: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(str(folder)))
