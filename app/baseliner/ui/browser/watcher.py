"""Acting on what observer.js reports from one tab."""

import time
from typing import Any

from PySide6.QtCore import QObject, Signal

from baseliner.journal import Kind
from baseliner.language import recordable
from baseliner.policy import Policy
from baseliner.policy.chats import Sign, judge_page, judge_reply
from baseliner.trail import Trail
from baseliner.ui.browser.tab import Tab

_MAX_OFFERS = 12
_STOPPED_AFTER_S = 3


class Watcher(QObject):
    offers_changed = Signal()
    new_document = Signal()

    def __init__(self, tab: Tab, policy: Policy, trail: Trail):
        super().__init__(tab)
        self._tab, self._policy, self._trail = tab, policy, trail
        self.has_private_frame = False
        """Since the camera last asked."""
        self.offers: dict[str, dict[str, Any]] = {}
        """Media that the engine could not play, the latest last."""
        self._flagged: set[str] = set()
        self._playing_until = 0.0
        tab.page.observed.connect(self._on_report)
        tab.page.uploaded.connect(lambda kinds: tab.report(Kind.UPLOAD, url=tab.url, types=kinds))

    @staticmethod
    def of(tab: Tab) -> "Watcher":
        watcher = tab.findChild(Watcher)
        assert watcher is not None
        return watcher

    @property
    def is_playing(self) -> bool:
        """By signs of life, since a frame that goes away or crashes reports no pause."""
        return time.monotonic() < self._playing_until

    def offer(self, media: dict[str, Any]) -> None:
        url = next(iter(media["urls"]), media["page"])
        if self.offers.pop(url, None) is None:
            self._tab.report(Kind.MEDIA, action="unsupported", url=url, player="page")
        self.offers = dict([*self.offers.items(), (url, media)][-_MAX_OFFERS:])
        self.offers_changed.emit()

    def withdraw_offers(self) -> None:
        if self.offers:
            self.offers = {}
            self.offers_changed.emit()

    def _on_report(self, report: dict[str, Any]) -> None:
        match report.pop("kind"):
            case "document":
                self._tab.note_new_document()
                self.new_document.emit()
                self._flagged.clear()
                self.withdraw_offers()
            case "typed":
                self._trail.keep_out(**report)
            case "private":
                self.has_private_frame = True
            case "playing":
                self._playing_until = time.monotonic() + _STOPPED_AFTER_S
            case "frame":
                self._tab.changed.emit()  # Back may now lead somewhere.
            case "unplayable":
                self.offer(report)
            case "reply":
                self._act(judge_reply(report["sample"]), report["url"], is_part=True)
            case "page":
                self._act(judge_page(report), report["url"], is_part=report["framed"])
            case kind:
                self._tab.report(kind, **report)

    def _act(self, sign: Sign | None, url: str, *, is_part: bool) -> None:
        """`is_part` says that the sign came from something within the page, at `url`."""
        if self._tab.cover:
            return
        decision = self._policy.decide_sign(sign, self._tab.url)
        if decision.action == "block":
            if is_part and url.startswith(("http", "ws")):
                # An ordinary page with an AI box then works again, without the box.
                self._policy.stop_chat_at(url)
                advised = recordable("{reason} Reload to see the page without it.")
                decision = decision._replace(reason=advised.format(reason=decision.reason))
            self._tab.stop_page(self._tab.url, decision)
        elif decision.flagged and decision.reason not in self._flagged:
            self._flagged.add(decision.reason)
            self._tab.report(Kind.FLAGGED, url=url, rule=decision.rule, reason=decision.reason)
