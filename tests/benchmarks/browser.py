"""The study's browser beside a bare QWebEngineView, with 20,000 rules and the whole trail."""

import itertools
import random
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtWebEngineCore import QWebEngineProfileBuilder
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QApplication

from baseliner.policy import Policy, source_hashes
from baseliner.sitting import Workplace
from baseliner.ui.application import start_application
from baseliner.ui.browser.flags import add_flags
from baseliner.ui.participant import ParticipantWindow
from benchmarks.apart import apart
from benchmarks.screen import megabytes, report, rest, screen_and_web, until
from benchmarks.table import heading, ratio, row
from support.studies import admit
from support.web import BROWSER_SETTINGS

N_RULES = 20_000
N_LOADS = 41
READ_AT = {"small": 100, "large": 1000}
SERIAL = itertools.count()


def word(chance):
    return "".join(chance.choices("abcdefghijklmnoprstuvwy", k=chance.randint(4, 11)))


def large_study(root):
    from baseliner.study.protocol import protocol_of
    from baseliner.study.rule_lists import merge_list
    from support.studies import kit_for, make_study

    study = make_study(root, n_tasks=20, n_people=1, per_task=1, settings=BROWSER_SETTINGS)
    chance, n_shipped = (
        random.Random(1),
        sum(len(each.addresses) for each in protocol_of(study).rules),
    )
    listed = (
        f"{word(chance)}-{n}.com{'/chat' * (n % 10 == 0)}" for n in range(N_RULES - n_shipped)
    )
    (root / "list.txt").write_text("\n".join(listed))
    merge_list(study, root / "list.txt")
    return kit_for(study), protocol_of(study).rules


def decisions(rules):
    """The baseline is the least that any blocker does: split the address, look up its host."""
    chance, hosts = random.Random(2), {each for rule in rules for each in rule.addresses}

    def addresses(sites):
        return [
            f"https://{site}/{word(chance)}/{word(chance)}.js" + f"?v={n}&lang=en" * (n % 3 == 0)
            for n, site in enumerate(sites)
        ]

    def new_hosts(count):
        return [f"cdn.{word(chance)}.org" for _ in range(count)]

    def seconds(decide, urls):
        start = time.perf_counter()
        for url in urls:
            decide(url)
        return (time.perf_counter() - start) / len(urls)

    busy = ["www.google.com", "www.youtube.com", "www.bing.com", "github.com", "api.bilibili.com"]
    for name, urls in (
        ("over 500 hosts", addresses(chance.choices(new_hosts(500), k=50_000))),
        ("on hosts with many rules", addresses(chance.choices(busy, k=50_000))),
        ("on a host's first sight", addresses(new_hosts(50_000))),
    ):
        sources = source_hashes("https://youtu.be/aB3_xaB3_xa", "salt")
        ours = min(seconds(Policy(rules, sources, "salt").decide, urls) for _ in range(5))
        bare = min(seconds(lambda url: urlsplit(url).hostname in hosts, urls) for _ in range(5))
        row(f"A decision, {name}", ratio(ours, bare))


@contextmanager
def our_window(root, kit):
    with Workplace(kit, data_folder=root / f"data-{time.time_ns()}", results_folder=root) as place:
        admit(place.sitting)
        window = ParticipantWindow(place)
        window.show()
        rest(1500)
        yield window
        window.close()


def start_task(window):
    window.desk.recorder.step(window.desk.recorder.sitting.start_next)
    return window.desk.task_page.browser


def bare_view(root, size=(1000, 600)):
    add_flags()
    builder = QWebEngineProfileBuilder()
    builder.setPersistentStoragePath(str(root / f"bare-{time.time_ns()}"))
    builder.setCachePath(str(root / f"cache-{time.time_ns()}"))
    view = QWebEngineView(builder.createProfile("bare", QApplication.instance()))
    view.resize(*size)
    view.show()
    return view


def visit(page, go, path):
    return until(page.loadFinished, lambda: go(f"http://page.test/{path}?{next(SERIAL)}"))


def load(root, kit):
    start_application()
    with our_window(root, kit) as window:
        tab = start_task(window).tab
        rest(300)
        view = bare_view(root, tab.size().toTuple())

        def timed(page, go):
            rest(100)
            return visit(page, go, "heavy")

        report(
            "A page with 300 resources",
            lambda: timed(tab.page, tab.load),
            lambda: timed(view.page(), lambda url: view.load(QUrl(url))),
            N_LOADS,
        )


def longest_stall(action, then_ms=600):
    ticks, timer = [time.perf_counter()], QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    action()
    rest(then_ms)
    timer.stop()
    return max(after - before for before, after in itertools.pairwise(ticks))


def stalls(root, kit):
    start_application()
    with our_window(root, kit) as window:
        browser, views = window.desk.task_page.browser, []

        def find():
            browser.commands.find.trigger()
            browser.find_bar.words.setText("owl")
            browser.find_bar.find()

        def bare_tab():
            views.append(QWebEngineView(views[0].page().profile(), views[0]))
            views[-1].resize(views[0].size())
            views[-1].load(QUrl("http://other.test/"))
            views[-1].show()

        steps = {
            "Starting a task": lambda: start_task(window),
            "The first page, and its screenshot": lambda: browser.tab.load(
                "http://page.test/heavy"
            ),
            "Opening a page in a new tab": lambda: browser.open_tab("http://page.test/light"),
            "Find": find,
            "Pinning": browser.commands.pin.trigger,
            "A blocked address": lambda: browser.tab.load("https://chatgpt.com/"),
            "Switching tabs": lambda: browser.strip.step(1),
            "Closing a tab": lambda: browser.close_tab(browser.tab),
        }
        worst = {name: longest_stall(step, 2500) for name, step in steps.items()}
        views.append(bare_view(root))
        rest(500)
        bare = max(
            longest_stall(lambda: views[0].load(QUrl("http://page.test/heavy")), 2500),
            longest_stall(bare_tab, 2500),
        )
        for name, ours in worst.items():
            row(f"Longest stall: {name}", ratio(ours, bare))


def memory_along(page, go, stops):
    readings = []
    for number in range(1, max(stops) + 1):
        visit(page, go, "light")
        rest(20)
        if number in stops:
            at_once = megabytes()
            rest(40_000)  # The engine frees the pages that it has left once it is idle.
            readings.append((at_once, megabytes()))
    return readings


def our_memory(root, kit, stops):
    start_application()
    with our_window(root, kit) as window:
        tab = start_task(window).tab
        return memory_along(tab.page, tab.load, stops)


def bare_memory(root, kit, stops):
    start_application()
    view = bare_view(root)
    return memory_along(view.page(), lambda url: view.load(QUrl(url)), stops)


@contextmanager
def served():
    """Windows run apart from it, so that they share no interpreter with the server."""
    with screen_and_web() as (root, web):
        text = "<p>An owl sat on the lighthouse at Gull Point, and then another.</p>" * 200
        images = (f'<img src="http://cdn{n % 6}.test/{n}.svg">' for n in range(300))
        web.pages["http://page.test/heavy"] = "".join(images) + text
        web.pages["http://page.test/light"] = (
            f"<title>Owls</title><input placeholder='Search'>{text}"
        )
        yield root, *large_study(root)


def speed(_sizes):
    with served() as (root, kit, rules):
        heading("Browsing", "", "Time")
        decisions(rules)
        for job in ("load", "stalls"):
            apart("browser", job, root, kit)


def memory(sizes):
    stops = [READ_AT[size] for size in sizes]
    with served() as (root, kit, _):
        sides = [apart("browser", job, root, kit, stops) for job in ("our_memory", "bare_memory")]
    heading("The browser's memory", "Navigations", "At once", "After a rest")
    for number, ours, bare in zip(stops, *sides, strict=True):
        row(f"{number:,}", *(ratio(*pair, "MB") for pair in zip(ours, bare, strict=True)))
