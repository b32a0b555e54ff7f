"""Counts input anywhere on the computer, and prints the counts. Run as a process of its own.

It never looks at which key or program. Being apart, it can neither crash the window nor slow it.
The first line is "ready" or the reason why not. It ends when its standard input does.
"""

import os
import sys
import threading
from itertools import count

_EVERY_S = 0.5


def main() -> None:
    if os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland":
        print("wayland")  # It would see only the few programs that still use X.
        return
    try:
        from pynput import keyboard, mouse
    except ModuleNotFoundError:
        print("not_installed")
        return
    except ImportError:
        print("no_display")
        return
    inputs = count()

    def note(*_: object) -> None:
        next(inputs)

    listeners = keyboard.Listener(note), mouse.Listener(note, note, note)
    for listener in listeners:
        listener.start()
        listener.wait()
    if not all(getattr(listener, "IS_TRUSTED", True) for listener in listeners):
        print("no_permission")
        return
    parent = threading.Thread(target=sys.stdin.read, daemon=True)
    parent.start()
    print("ready", flush=True)
    before = next(inputs)
    while all(each.is_alive() for each in (parent, *listeners)):
        parent.join(_EVERY_S)
        now = next(inputs)
        if now - before > 1:
            print(now - before - 1, flush=True)
        before = now
