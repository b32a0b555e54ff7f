from contextlib import closing
from urllib.parse import quote_plus

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from baseliner.collection import collect
from baseliner.errors import BaselinerError
from baseliner.journal import Journal, Kind, timing_of, visits_of
from baseliner.progress import unreported
from baseliner.trail import Trail, is_sign_in, screenshots, without_secrets
from baseliner.trail.bundle import keep_copy, name_for, write_bundle
from baseliner.trail.keeper import BURST
from baseliner.trail.searches import search_of
from support.studies import make_study


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def test_secrets_are_not_recorded():
    url = "https://me:hunter2@a.test/p@q?q=token&access_token=abc&code=GB&pw=x#id_token=xyz"
    assert without_secrets(url) == "https://a.test/p@q?q=token&access_token=&code=GB&pw=#id_token="
    assert without_secrets(f"https://a.test/?code={'a' * 20}") == "https://a.test/?code="
    assert without_secrets("data:text/html,private") == "data:"
    assert without_secrets("file:///C:/Users/me/a.pdf") == "file:"


@pytest.mark.parametrize("depth", [1, 2])
@pytest.mark.parametrize("secret", ["?token=", "?a=1&password=", "#id_token=", "?code="])
def test_secrets_in_an_address_within_another_are_not_recorded(secret, depth):
    start = f"https://x.test/{secret}"
    for _ in range(depth):
        start = f"https://a.test/?next={quote_plus(start)}"
    assert without_secrets(f"{start}{'s' * 16}&page=2") == f"{start}&page=2"


@given(st.text(min_size=1), st.text(min_size=1))
def test_a_typed_value_is_blanked_on_any_site_and_another_value_is_not(name, value):
    name, value = f"f{name}.".replace("\r", ""), value.replace("\r", "")
    start = f"http://any.test/?pageToken=x&{quote_plus(name)}="
    urls = [start + quote_plus(each) for each in (value, f"{value}!")]
    assert [without_secrets(url, [(name, value)]) for url in urls] == [start, urls[1]]


def test_a_typed_value_is_blanked_on_a_site_that_sends_forms_in_gbk():
    url = f"http://a.test/?who={quote_plus('张三', encoding='gbk')}"
    assert without_secrets(url, [("who", "张三")]) == "http://a.test/?who="


def test_a_pin_keeps_what_was_typed_and_loses_what_is_secret():
    trail, page = Trail([]), {"tab": 1, "url": "http://a.test/?id=456&token=t", "title": "A"}
    trail.keep_out("a field", "id", "456")
    urls = [next(trail.note(kind, page))[1]["url"] for kind in (Kind.PAGE_SHOWN, Kind.PINNED)]
    assert urls == ["http://a.test/?id=&token=", "http://a.test/?id=456&token="]


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://accounts.google.com/v3/signin", True),
        ("https://a.test/users/sign_in?next=/", True),
        ("https://a.test/login.php", True),
        ("https://a.test/wiki/Login_(band)", False),
        ("https://a.test/find?q=/login", False),
    ],
)
def test_sign_in_pages(url, expected):
    assert is_sign_in(url) == expected


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("www.google.de/search?q=barn+owl&udm=14", ("google.de", "web", "barn owl")),
        ("www.google.com/search?q=owl&udm=2", ("google.com", "images", "owl")),
        ("www.google.com/maps/search/gull+point/@1,2", ("google.com", "maps", "gull point")),
        ("scholar.google.com/scholar?q=owl", ("scholar.google.com", "scholar", "owl")),
        ("www.bing.com/videos/search?q=owl", ("bing.com", "videos", "owl")),
        ("www.baidu.com/s?wd=%E6%95%85%E5%AE%AB", ("baidu.com", "web", "故宫")),
        ("yandex.ru/search/?text=owl", ("yandex.ru", "web", "owl")),
        ("www.youtube.com/results?search_query=owl", ("youtube.com", "web", "owl")),
        ("www.google.com/url?q=https://a.test/", None),
        ("x.com/NASA/status/1?s=20", None),
        ("blog.test/post?p=12", None),
    ],
)
def test_searches(url, expected):
    assert search_of(f"https://{url}") == expected


@given(st.text().filter(str.strip))
def test_any_query_is_read_back(words):
    assert search_of(f"https://a.test/?q={quote_plus(words)}").query == words.strip()


def test_the_next_page_of_results_is_neither_a_new_search_nor_a_result():
    trail, page = Trail([]), "http://find.test/?q=owl"
    steps = [
        (Kind.PAGE_SHOWN, {"url": page, "title": ""}),
        (Kind.CLICK, {"link": f"{page}&page=2", "text": "2"}),
        (Kind.PAGE_SHOWN, {"url": f"{page}&page=2", "title": ""}),
        (Kind.CLICK, {"link": "http://owls.test/?q=1", "text": "Owls"}),
    ]
    kinds = [kind for step, data in steps for kind, _ in trail.note(step, {"tab": 1, **data})]
    assert kinds == ["page_shown", "search", "click", "page_shown", "click", "result_clicked"]


@pytest.mark.parametrize("link", ["javascript:void(0)", "data:text/plain,a", "mailto:a@b.test"])
def test_a_control_on_a_page_of_results_is_no_result(link):
    trail = Trail([])
    list(trail.note(Kind.PAGE_SHOWN, {"tab": 1, "url": "http://find.test/?q=owl", "title": ""}))
    noted = trail.note(Kind.CLICK, {"tab": 1, "link": link, "text": "Tools"})
    assert [kind for kind, _ in noted] == ["click"]


def test_a_flood_is_thinned_and_counted_and_crowds_out_nothing_else():
    clock = Clock()
    trail, seek = Trail([], clock), {"tab": 1, "action": "seek"}
    assert sum(len(list(trail.note(Kind.MEDIA, seek))) for _ in range(BURST + 40)) == BURST
    assert list(trail.note(Kind.MEDIA, seek | {"action": "play"}))
    assert list(trail.note(Kind.MEDIA, seek | {"tab": 2}))
    clock.now += 10
    assert list(trail.note(Kind.MEDIA, seek)) == [(Kind.MEDIA, seek | {"skipped": 40})]


moves = st.sampled_from(
    [
        *(
            (Kind.PAGE_SHOWN, {"tab": tab, "url": url, "title": ""})
            for tab in (1, 2)
            for url in "ab"
        ),
        *((Kind.TAB_SELECTED, {"tab": tab}) for tab in (1, 2)),
        *((kind, {}) for kind in (Kind.HEARTBEAT, Kind.BREAK_STARTED, Kind.RESUMED)),
    ]
)


def events_of(timed_moves):
    times = iter(np.cumsum([seconds * 10**6 for seconds, _ in timed_moves]).tolist())
    with closing(Journal(None, "s", "p", clock=lambda: (next(times),) * 2)) as journal:
        return [journal.append(kind, "a", data) for _, (kind, data) in timed_moves]


def test_dwell_is_the_time_in_front_while_the_clock_runs():
    def shown(tab, url):
        return Kind.PAGE_SHOWN, {"tab": tab, "url": url, "title": ""}

    events = events_of(
        [
            (0, (Kind.TAB_SELECTED, {"tab": 1})),
            (1, shown(1, "front")),
            (1, shown(2, "behind")),
            (1, (Kind.SCROLL, {"tab": 1, "depth": 40})),
            (1, (Kind.BREAK_STARTED, {})),
            (4, (Kind.RESUMED, {})),
            (600, (Kind.HEARTBEAT, {})),
            (1, (Kind.TAB_SELECTED, {"tab": 2})),
            (2, (Kind.BLOCKED, {"tab": 2})),
            (3, (Kind.ANSWER_LOCKED, {})),
        ]
    )
    found = [(each.url, each.dwell_us / 1e6, each.scroll_depth) for each in visits_of(events)]
    assert found == [("front", 4, 40), ("behind", 2, 0)]


@given(st.lists(st.tuples(st.integers(0, 7), moves)))
def test_dwell_adds_up_to_the_attempts_time(timed_moves):
    start = [(Kind.PAGE_SHOWN, {"tab": tab, "url": "a", "title": ""}) for tab in (1, 2)]
    events = events_of(
        [(0, each) for each in (*start, (Kind.TAB_SELECTED, {"tab": 1}))] + timed_moves
    )
    assert sum(each.dwell_us for each in visits_of(events)) / 1e6 == timing_of(events).time_s


def picture(seed, side=400):
    blocks = np.random.default_rng(seed).integers(0, 256, (side // 4, side // 4, 4), np.uint8)
    return blocks.repeat(4, 0).repeat(4, 1)


def consider(album, pixels, url):
    return album.consider(pixels.data, pixels.shape[1], pixels.shape[0], url)


def test_only_a_visible_change_is_kept(tmp_path):
    album, first = screenshots.Album(tmp_path), picture(1)
    blinked = first.copy()
    blinked[:20, :3] = 0
    seen = [
        (np.full_like(first, 255), "a"),
        (first, "a"),
        (blinked, "a"),
        (first, "b"),
        (picture(2), "b"),
    ]
    assert [bool(consider(album, *each)) for each in seen] == [False, True, False, False, True]


def test_a_video_stays_within_the_hours_budget_and_leaves_room_for_the_next_page(tmp_path):
    clock = Clock()
    album, frames = screenshots.Album(tmp_path, clock), [picture(n) for n in range(2)]
    written = 0
    for number in range(1200):
        clock.now += 3
        if name := consider(album, frames[written % 2 if number else 0], "video"):
            written += (tmp_path / name).stat().st_size // 2 * 2 + 1  # Odd, to change the frame.
    assert 5e6 < written <= 10e6
    assert consider(album, picture(3), "next page")


def test_screenshots_give_way_on_a_full_disk(tmp_path, monkeypatch):
    album = screenshots.Album(tmp_path)
    assert consider(album, picture(1), "a")
    monkeypatch.setattr(screenshots, "MIN_FREE_BYTES", 1 << 60)
    assert (consider(album, picture(2), "b"), len(list(tmp_path.iterdir()))) == (None, 1)
    monkeypatch.setattr(screenshots, "GIVE_WAY_BYTES", 1 << 60)
    evidence = tmp_path / keep_copy(tmp_path, b"%PDF a reviewer's copy of a page")
    assert (consider(album, picture(2), "b"), list(tmp_path.iterdir())) == (None, [evidence])


def test_a_screenshots_file_is_taken_whole_or_not_at_all(tmp_path):
    study, pictures = make_study(tmp_path, n_people=5), [tmp_path / "1", tmp_path / "2"]
    for each in pictures:
        each.write_bytes(f"picture {each.name}".encode())
    sent = write_bundle(tmp_path / "sent", pictures, "P002", study.public_key, unreported)
    whole, folder = sent.read_bytes(), study.screenshots("P002")
    assert b"picture" not in whole
    for content in [whole[:length] for length in range(16, len(whole), 7)] + [whole[:-1] + b"?"]:
        sent.write_bytes(content)
        assert isinstance(collect(study, [sent])[sent], BaselinerError)
        assert list(folder.glob("*")) == []
    sent.write_bytes(whole)
    assert [collect(study, [sent])[sent] for _ in range(2)] == [("P002", 2), ("P002", 0)]
    assert (folder / name_for(b"picture 1")).read_bytes() == b"picture 1"
