"""Playing a kit in the real window, with the keyboard."""

import time
from contextlib import closing, contextmanager
from functools import partial

from baseliner.journal import unseal_results
from baseliner.kit import Kit
from rehearsal.ledger import Work
from support.screen import Program, virtual_screen, wait_for
from support.web import Web

GO = "ctrl+Return"


@contextmanager
def real_window(study_key):
    """Yields a function of a laptop and a kit, which returns the results file."""
    with virtual_screen() as display, closing(Web()) as web:
        yield partial(_play, display, web, study_key)
        assert web.hosts == {"search.test"}, web.hosts


def _play(display, web, study_key, laptop, kit):
    tasks = Kit.open(kit).envelope.manifest.tasks
    with Program(kit, laptop.home, display, web, HOME=str(laptop.home)) as program:
        program.get_admitted()
        for n_done, task in enumerate(tasks):
            answer = laptop.answer_to(task.task_id)
            # Giving up has no key. For Chinese, xdotool remaps one too briefly for a busy window.
            answer = answer if answer and answer.isascii() else "No luck"
            laptop.note(task.task_id, _attempt(program, n_done, task.video, answer))
        return wait_for(lambda: _whole_file(laptop.home / "results", study_key, len(tasks)))


def _attempt(program, n_done, video, answer):
    start = time.monotonic()
    program.press_until("question_shown", GO, before=n_done)
    time.sleep(0.2)
    program.press_until("video_played", GO, before=n_done)
    wait_for(lambda: len(program.events("tab_opened")) > n_done)
    program.xdotool("key", "ctrl+l", "type", "some words")
    program.press_until("page_loaded", "Return")
    program.xdotool("key", "ctrl+shift+a", "type", "--", answer)
    program.xdotool("key", GO)
    program.focus("Submit this answer")
    program.press_until("answer_locked", GO)
    work = Work(answer, video.duration_ms / 1000, time.monotonic() - start)
    program.focus()
    program.press_until("rated", "3", "4", "sleep", "0.2", "key", GO)
    return work


def _whole_file(folder, study_key, n_tasks):
    for path in folder.glob("*.blresults"):
        with path.open("rb") as file:
            events = unseal_results(file, study_key).events
        if sum(event.kind == "rated" for event in events) == n_tasks:
            return path.read_bytes()
    return None
