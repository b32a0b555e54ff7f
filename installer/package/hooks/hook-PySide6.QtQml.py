"""PyInstaller's own hook would add every QML module, and with them most of Qt. We load none."""

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

hiddenimports, binaries, datas = add_qt6_dependencies(__file__)
