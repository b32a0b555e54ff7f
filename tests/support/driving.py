"""Working the participant's window with the mouse and keyboard, through pytest-qt."""

import json

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QPushButton

from baseliner.journal import Phase

PATIENCE_MS = 30_000


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        self.sitting = window.recorder.sitting
        page = window.task_page
        self.viewing, self.panel, self.browser = page.viewing, page.panel, page.browser

    @property
    def state(self):
        return self.sitting.current.state

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def click(self, button):
        self.wait(lambda: button.isVisible() and button.isEnabled())
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

    def reply(self, text):
        self.wait(QApplication.activeModalWidget)
        buttons = QApplication.activeModalWidget().findChildren(QPushButton)
        self.click(next(each for each in buttons if each.text() == text))

    def start(self):
        self.click(self.window.task_list.start)

    def play_until(self, position_ms):
        self.click(self.viewing.start)
        self.wait(lambda: (self.state.video_position_ms or -1) >= position_ms)

    def watch_to_the_end(self):
        self.click(self.viewing.start)
        self.wait(lambda: self.state.phase == Phase.RESEARCHING)

    def type_address(self, text):
        self.browser.address.clear()
        self.qtbot.keyClicks(self.browser.address, text)
        self.qtbot.keyClick(self.browser.address, Qt.Key.Key_Return)

    def loading(self, action):
        before = len(self.events("page_loaded"))
        action()
        self.wait(lambda: len(self.events("page_loaded")) > before)

    def visit(self, text):
        self.loading(lambda: self.type_address(text))

    def script(self, code):
        results = []
        self.browser.tab.page.runJavaScript(code, 0, results.append)
        self.wait(lambda: results)
        return results[0]

    def follow(self, link_text):
        find = f"[...document.links].find(a => a.textContent.includes({json.dumps(link_text)}))"
        self.loading(lambda: self.browser.tab.page.runJavaScript(f"{find}.click()"))

    def answer(self, text):
        self.qtbot.keyClicks(self.panel.answer, text)
        self.click(self.panel.submit)
        self.reply("Submit")

    def rate(self, difficulty):
        self.click(self.window.rating.scale.button(difficulty))
        self.click(self.window.rating.proceed)

    def events(self, kind):
        events = self.sitting.journal.snapshot().events
        return [json.loads(event.data) for event in events if event.kind == kind]
