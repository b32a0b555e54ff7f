"""What a new tab shows. It is a widget, so opening a tab fetches nothing."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLineEdit

from baseliner.policy import Engine, address_or_search
from baseliner.ui.widgets import button, centred, label, picture, row


class StartPage(QFrame):
    chosen = Signal(str)

    def __init__(self, engines: Sequence[Engine]):
        super().__init__()
        self.setProperty("role", "sheet")
        self.words = QLineEdit(placeholderText=self.tr("Search, or type an address"))
        self.words.setMinimumHeight(42)
        self.words.returnPressed.connect(partial(self._search, engines[0]))
        self.setFocusProxy(self.words)
        names = [self.tr("Search")] if len(engines) == 1 else [engine.name for engine in engines]
        buttons = [
            button(name.replace("&", "&&"), partial(self._search, engine), icon="magnify")
            for name, engine in zip(names, engines, strict=True)
        ]
        self.setLayout(
            centred(
                picture("web"),
                label(self.tr("Find the answer on the web"), "title"),
                self.words,
                row(*buttons, None),
                label(
                    self.tr("AI assistants are blocked. The pages you open are recorded."), "muted"
                ),
                role="",
            )
        )

    def _search(self, engine: Engine) -> None:
        if self.words.text().strip():
            self.chosen.emit(address_or_search(self.words.text(), engine))
