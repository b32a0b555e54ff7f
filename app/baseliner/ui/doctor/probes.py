"""The process in which the doctor tries Qt. It prints its checks as one line of JSON."""

import json
import sys

from PySide6.QtWidgets import QApplication

from baseliner.ui.application import prepare_process


def main() -> None:
    prepare_process()
    application = QApplication(["Baseliner"])
    # Each is imported alone, so that a missing library fails only the checks that need it.
    match sys.argv[-1]:
        case "player":
            from baseliner.ui.doctor.player_probe import probe
        case "browser":
            from baseliner.ui.doctor.browser_probe import probe
        case _:
            from baseliner.ui.doctor.typing_probe import probe
    print(json.dumps(probe()), flush=True)
    application.shutdown()
