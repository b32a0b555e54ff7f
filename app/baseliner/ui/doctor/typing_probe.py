"""Whether English and Chinese can be typed and read."""

import os

from PySide6.QtDBus import QDBusConnection
from PySide6.QtGui import QFontMetrics, QGuiApplication

from baseliner.doctor import Check, Status, Topic
from baseliner.language import translatable

_LATIN, _CHINESE = "Aé1", "汉语國"
# Qt's wheels speak only IBus's protocol. Fcitx 5 answers it under the second name.
_IBUS, _IBUS_PORTAL = "org.freedesktop.IBus", "org.freedesktop.portal.IBus"


def probe() -> list[Check]:
    return [_input_method(), _fonts()]


def _input_method() -> Check:
    platform, module = QGuiApplication.platformName(), os.environ.get("QT_IM_MODULE", "")
    if platform in ("windows", "cocoa") or (platform == "wayland" and module in ("", "wayland")):
        finding = translatable("The system's own input methods are used.")
        return Check(Topic.INPUT_METHOD, Status.OK, finding, platform)
    bus, name = (
        QDBusConnection.sessionBus(),
        _IBUS_PORTAL if "IBUS_USE_PORTAL" in os.environ else _IBUS,
    )
    if module == "ibus" and bus.isConnected() and bus.interface().isServiceRegistered(name).value():
        finding = translatable("An input method is running.")
        return Check(Topic.INPUT_METHOD, Status.OK, finding, name)
    finding = translatable("No input method was found. To type Chinese, turn on IBus or Fcitx 5.")
    return Check(Topic.INPUT_METHOD, Status.WARNING, finding)


def _fonts() -> Check:
    font = QGuiApplication.font()
    has = QFontMetrics(font).inFontUcs4  # It looks through the fallback fonts too.
    if not all(map(has, map(ord, _LATIN))):
        return Check(Topic.FONTS, Status.FAILED, translatable("No font was found."))
    if not all(map(has, map(ord, _CHINESE))):
        finding = translatable("No font has Chinese characters, so they will show as boxes.")
        return Check(Topic.FONTS, Status.WARNING, finding, font.family())
    return Check(Topic.FONTS, Status.OK, translatable("English and Chinese show."), font.family())
