"""The Help menu, and the desktop package's first window."""

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

from baseliner.doctor import Topic
from baseliner.preferences import Preferences
from baseliner.ui.appearance import apply_preferences
from baseliner.ui.doctor.dialog import DoctorDialog
from baseliner.ui.help import Guide
from baseliner.ui.participant.welcome import Welcome
from support.studies import kit_for, make_study
from support.web import BROWSER_SETTINGS


@pytest.fixture
def welcome(qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr("baseliner.locations.data_folder", lambda: tmp_path / "data")
    monkeypatch.setattr("baseliner.locations.results_folder", lambda: tmp_path / "docs" / "results")

    def open_window():
        qtbot.addWidget(window := Welcome())
        window.show()
        return window

    return open_window


def choose(help_button, text):
    help_button.click()
    menu = QApplication.activePopupWidget()
    next(each for each in menu.actions() if each.text() == text).trigger()
    menu.close()


def test_the_doctor_runs_beside_a_task_and_saves_a_support_file(
    driver, qtbot, tmp_path, monkeypatch
):
    monkeypatch.setenv("QTWEBENGINE_CHROMIUM_FLAGS", "")  # Its page is on a server of its own.
    monkeypatch.setattr("baseliner.locations.results_folder", lambda: tmp_path / "results")
    shown = []
    monkeypatch.setattr("baseliner.ui.doctor.dialog.show_folder", shown.append)
    choose(driver.desk.header.help, "Check this computer…")
    dialog = driver.window.findChild(DoctorDialog)
    qtbot.waitUntil(dialog.save.isEnabled, timeout=120_000)
    assert [check.topic for check in dialog.checks] == list(Topic)
    assert dialog.status.text() == "This computer can do the tasks."
    dialog.save.click()
    driver.wait(lambda: shown == [tmp_path])
    assert "Guard" in (tmp_path / "baseliner-support.txt").read_text(encoding="utf-8")
    dialog.reject()
    driver.visit("http://site.test/")


def test_closing_the_doctor_stops_it(welcome):
    dialog = DoctorDialog(welcome())
    dialog.open()
    dialog.reject()
    assert dialog.checks == []


def test_the_guide_is_in_the_windows_language_and_leads_nowhere_else(welcome):
    window = welcome()
    apply_preferences(Preferences("zh"))
    try:
        guide = Guide("participant", window)
    finally:
        apply_preferences(Preferences("en"))
    assert "任务包" in guide.page.toPlainText()
    guide = Guide("coordinator", window)
    guide.page.anchorClicked.emit(QUrl("https://site.test/page.md"))
    assert guide.page.toPlainText().startswith("Coordinator's guide")
    guide.page.anchorClicked.emit(QUrl("protocol.md#time"))
    assert guide.page.toPlainText().startswith("Protocol")


def test_the_next_day_the_kit_is_one_click_away(welcome, tmp_path):
    kit = kit_for(make_study(tmp_path, n_people=1, per_task=1, settings=BROWSER_SETTINGS))
    first = welcome()
    first.open_kit(kit)
    first.open_kit(kit)  # A second double-click, which macOS hands to the running program.
    dialog = QApplication.activeModalWidget()
    assert "already open" in " ".join(each.text() for each in dialog.findChildren(QLabel))
    dialog.accept()
    assert first.successor.isVisible()
    first.successor.close()
    second = welcome()
    buttons = {each.text(): each for each in second.findChildren(QPushButton)}
    assert list(buttons) == ["Open a kit…", kit.name]
    buttons[kit.name].click()
    assert second.successor.desk.consent.agree.isVisible()
    second.successor.close()
