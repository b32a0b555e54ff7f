"""Colours, type and icons."""

from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from baseliner.language import tr
from baseliner.locations import shipped
from baseliner.ui.icons import font_icon

# Light and dark. Read these as theme.NAME when a widget is made, since apply() replaces them.
_COLOURS = {
    "INK": ("#1b2430", "#e6eaf0"),
    "MUTED": ("#566273", "#a9b4c2"),
    "FAINT": ("#8591a1", "#7a8696"),
    "EDGE": ("#b9c2ce", "#4d5969"),
    "LINE": ("#d8dee6", "#38424f"),
    "SHADE": ("#e6eaf0", "#2a323d"),
    "PAPER": ("#ffffff", "#20262f"),
    "GROUND": ("#f3f5f8", "#171c23"),
    "ACCENT": ("#1f5fbf", "#7db1ff"),
    "PRESSED": ("#174a97", "#a5c9ff"),
    "ON_ACCENT": ("#ffffff", "#0d1b2e"),
    "TINT": ("#e6effc", "#263a56"),
    "NOTE": ("#fff3d1", "#4a3c12"),
    "GOOD": ("#1d7a46", "#5fc98d"),
    "BAD": ("#b3261e", "#ff8a80"),
}
NIGHT = "#11161d"
INK = MUTED = FAINT = EDGE = LINE = SHADE = PAPER = GROUND = ""
ACCENT = PRESSED = ON_ACCENT = TINT = NOTE = GOOD = BAD = ""


def _style() -> str:
    return f"""
QWidget {{ font-size: 14px; }}
QLabel[role="title"] {{ font-size: 24px; font-weight: 600; }}
QLabel[role="heading"] {{ font-size: 16px; font-weight: 600; }}
QLabel[role="caption"] {{ color: {MUTED}; font-size: 13px; font-weight: 600; }}
QLabel[role="muted"] {{ color: {MUTED}; }}
QLabel[role="problem"] {{ color: {BAD}; }}
QLabel[role="alarm"] {{
    background: {BAD}; color: {ON_ACCENT}; font-weight: 600; padding: 0 10px; margin: 12px 0;
    border-radius: 4px;
}}
QLabel[role="banner"] {{ background: {NOTE}; color: {INK}; border-radius: 6px; padding: 10px; }}
QFrame[role="card"] {{ background: {PAPER}; border: 1px solid {LINE}; border-radius: 10px; }}
QFrame[role="bar"] {{ background: {PAPER}; border-bottom: 1px solid {LINE}; }}
QFrame[role="sheet"] {{ background: {PAPER}; }}
QFrame[role="stage"] {{ background: {NIGHT}; }}
QFrame[role="stage"] QLabel[role=""],
QFrame[role="stage"] QLabel[role="title"] {{ color: #e8ecf2; }}
QScrollArea, QScrollArea > QWidget > QFrame {{ background: transparent; border: none; }}
QSplitter::handle {{ background: {LINE}; }}
QPushButton {{
    background: {PAPER}; border: 1px solid {EDGE}; border-radius: 6px; padding: 8px 16px;
    outline: none;
}}
QPushButton:hover {{ background: {TINT}; }}
QPushButton:focus {{ border-color: {ACCENT}; background: {TINT}; }}
QPushButton:checked, QPushButton[role="primary"] {{
    background: {ACCENT}; border-color: {ACCENT}; color: {ON_ACCENT};
}}
QPushButton[role="primary"] {{ font-weight: 600; }}
QPushButton[role="primary"]:hover, QPushButton[role="primary"]:focus {{ background: {PRESSED}; }}
QPushButton:disabled, QPushButton[role="primary"]:disabled {{
    background: {SHADE}; border-color: {SHADE}; color: {FAINT};
}}
QProgressBar[role="loading"] {{ background: {LINE}; border-radius: 0; max-height: 2px; }}
QToolButton {{ border: none; border-radius: 6px; padding: 6px; }}
QToolButton:hover, QToolButton:focus {{ background: {LINE}; }}
QLineEdit, QPlainTextEdit {{
    background: {PAPER}; border: 1px solid {EDGE}; border-radius: 6px; padding: 6px;
}}
QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {ACCENT}; }}
QPlainTextEdit[role="question"] {{ font-size: 16px; border: none; padding: 0; }}
QProgressBar {{ background: {LINE}; border: none; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {ACCENT}; border-radius: 3px; }}
QFrame[role="tint"] {{ background: {TINT}; border-top: 1px solid {LINE}; }}
QFrame[role="tint"] QPushButton {{ padding: 5px 14px; }}
QLabel[role="status"] {{
    background: {GROUND}; border: 1px solid {LINE}; color: {MUTED}; font-size: 12px;
    padding: 2px 6px;
}}
QMenu {{ background: {PAPER}; border: 1px solid {LINE}; padding: 4px; }}
QMenu::item {{ padding: 6px 20px 6px 10px; border-radius: 4px; }}
QMenu::item:selected {{ background: {TINT}; color: {INK}; }}
QMenu::item:disabled {{ color: {FAINT}; }}
QMenu::separator {{ height: 1px; background: {LINE}; margin: 4px 0; }}
QTabBar::tab {{
    padding: 8px 8px 8px 10px; margin-left: 4px; color: {MUTED}; font-size: 13px;
    border-top-left-radius: 8px; border-top-right-radius: 8px; background: {SHADE};
}}
QTabBar::tab:selected {{ background: {PAPER}; color: {INK}; }}
QTabBar QToolButton {{ padding: 1px; }}
QTabBar #ScrollLeftButton, QTabBar #ScrollRightButton {{ background: {GROUND}; border-radius: 0; }}
QComboBox {{ padding: 6px; }}
QCheckBox {{ padding: 4px; border-radius: 4px; outline: none; }}
QCheckBox:focus {{ background: {TINT}; }}
QCheckBox::indicator:unchecked {{ border: 1px solid {FAINT}; background: {PAPER}; }}
QListWidget {{ border: none; background: {PAPER}; }}
QListWidget::item {{ padding: 7px 4px; color: {INK}; }}
QFrame[role="side"] {{ background: {PAPER}; border-right: 1px solid {LINE}; }}
QFrame[role="side"] QListWidget {{ outline: none; }}
QFrame[role="side"] QListWidget::item {{ border-radius: 6px; padding: 7px 6px; }}
QFrame[role="side"] QListWidget::item:hover {{ background: {GROUND}; }}
QFrame[role="side"] QListWidget::item:selected {{ background: {TINT}; color: {ACCENT}; }}
QFrame[role="next"] {{ background: {TINT}; border-bottom: 1px solid {LINE}; }}
QFrame[role="status"] QPushButton {{ padding: 3px 12px; }}
QPushButton[role="menu"] {{ padding-right: 28px; }}
QPushButton[role="menu"]::menu-indicator {{ subcontrol-position: right center; left: -10px; }}
QTableView[role="listing"], QTableView[role="grid"] {{
    background: {PAPER}; border: 1px solid {LINE}; gridline-color: {GROUND}; outline: none;
}}
QTableView[role="listing"]::item {{ padding: 0 6px; border-bottom: 1px solid {GROUND}; }}
QTableView[role="listing"]::item:selected {{ background: {TINT}; color: {INK}; }}
QTableView[role="listing"] QHeaderView::section {{
    background: {PAPER}; color: {MUTED}; border: none; border-bottom: 1px solid {LINE};
    padding: 7px 8px; font-size: 13px; font-weight: 600;
}}
QTableView[role="grid"], QTableView[role="grid"] QHeaderView {{ font-size: 11px; }}
QTableView[role="grid"] QHeaderView::section, QTableView[role="grid"] QTableCornerButton::section {{
    background: {PAPER}; color: {MUTED}; border: none; font-size: 11px;
}}
QTableView[role="grid"] QHeaderView::section:vertical {{ padding: 0 8px; }}
QTabWidget[role="pages"] > QTabBar::tab {{
    background: transparent; border-radius: 0; border-bottom: 2px solid {LINE};
    margin: 0; padding: 8px 16px; font-size: 14px;
}}
QTabWidget[role="pages"] > QTabBar::tab:selected {{ border-color: {ACCENT}; color: {ACCENT}; }}
"""


def apply(application: QApplication, *, dark: bool = False) -> None:
    globals().update({name: pair[dark] for name, pair in _COLOURS.items()})
    application.setStyle("Fusion")
    palette = QPalette(QColor(PAPER), QColor(GROUND))
    role = QPalette.ColorRole
    for part, colour in (
        (role.WindowText, INK),
        (role.Text, INK),
        (role.ButtonText, INK),
        (role.Base, PAPER),
        (role.PlaceholderText, FAINT),
        (role.Highlight, ACCENT),
        (role.HighlightedText, ON_ACCENT),
        (role.Accent, ACCENT),
    ):
        palette.setColor(part, QColor(colour))
    application.setPalette(palette)
    application.setStyleSheet(_style())
    application.setWindowIcon(app_icon())


def looks() -> dict[str, str]:
    return {"": tr("Colours as in the system"), "light": tr("Light"), "dark": tr("Dark")}


def icon(name: str, colour: str = "") -> QIcon:
    return font_icon(name, colour or MUTED, FAINT)


def app_icon() -> QIcon:
    return QIcon(str(shipped("study_config", "icon.svg")))
