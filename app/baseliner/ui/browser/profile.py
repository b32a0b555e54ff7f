"""The browser profile, and the guard that every request passes."""

import re
from pathlib import Path

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtWebEngineCore import (
    QWebEngineProfile,
    QWebEngineProfileBuilder,
    QWebEngineSettings,
    QWebEngineUrlRequestInfo,
    QWebEngineUrlRequestInterceptor,
)

from baseliner.policy import Policy

_MAIN_FRAME = QWebEngineUrlRequestInfo.ResourceType.ResourceTypeMainFrame


def text_of(url: QUrl) -> str:
    return bytes(url.toEncoded().data()).decode()


class Guard(QWebEngineUrlRequestInterceptor):
    blocked = Signal(str, str)
    """The address and the rule."""

    def __init__(self, parent: QObject):
        super().__init__(parent)
        self.policy: Policy | None = None

    def interceptRequest(self, info: QWebEngineUrlRequestInfo) -> None:
        # Blocked until shown to be allowed: between tasks, and if anything below should fail.
        info.block(True)
        if self.policy is None:
            return
        url = text_of(info.requestUrl())
        decision = self.policy.decide(url)
        if decision.action == "block":
            self.blocked.emit(url, decision.rule)
            return
        info.block(False)
        if (
            decision.target
            and info.resourceType() == _MAIN_FRAME
            and info.requestMethod() == b"GET"
        ):
            info.redirect(QUrl(decision.target))


def guarded_profile(folder: Path, guard: Guard, parent: QObject) -> QWebEngineProfile:
    builder = QWebEngineProfileBuilder()
    builder.setPersistentStoragePath(str(folder / "storage"))
    builder.setCachePath(str(folder / "cache"))
    builder.setPersistentPermissionsPolicy(
        QWebEngineProfile.PersistentPermissionsPolicy.AskEveryTime
    )
    profile = builder.createProfile("participant", parent)
    profile.setUrlRequestInterceptor(guard)
    # Google turns away browsers that carry this token.
    profile.setHttpUserAgent(re.sub(r" QtWebEngine/\S+", "", profile.httpUserAgent()))
    settings = profile.settings()
    settings.setAttribute(QWebEngineSettings.WebAttribute.PluginsEnabled, True)  # For PDFs.
    settings.setUnknownUrlSchemePolicy(
        QWebEngineSettings.UnknownUrlSchemePolicy.DisallowUnknownUrlSchemes
    )
    return profile
