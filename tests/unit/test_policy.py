from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from baseliner.policy import (
    Engine,
    Policy,
    address_or_search,
    shipped_rules,
    source_hash,
    source_key,
    study_rules,
    without_secrets,
)
from support.studies import outside_data

RULES = shipped_rules()[1]
SHIPPED = Policy(RULES)
ENGINE = Engine(name="Test", url="http://search.test/?q={query}")
labels = st.from_regex(r"[a-z][a-z0-9]{0,8}", fullmatch=True)


@pytest.mark.parametrize(
    "url",
    [
        "https://chatgpt.com/",
        "https://CHATGPT.com./c/1",
        "wss://ws.chatgpt.com:8443/",
        "https://wikipedia.org@claude.ai/",
        "https://www.google.co.uk/search?q=a&udm=14&udm=%35%30",
        "https://www.google.de//AI",
        "https://github.com/%63opilot/",
        "http://localhost:11434/",
        "http://192.168.1.4/",
        "http://[::1]:8080/",
        "http://my-laptop.local/",
        "file:///etc/hosts",
        "view-source:https://chatgpt.com/",
        "chrome://net-internals/",
        "https://[broken",
    ],
)
def test_blocked(url):
    decision = SHIPPED.decide(url)
    assert decision.action == "block"
    assert decision.reason


@pytest.mark.parametrize(
    "url",
    [
        "https://notchatgpt.com/",
        "https://chatgpt.com.example.org/",
        "https://en.wikipedia.org/wiki/ChatGPT",
        "https://github.com/CopilotKit",
        "https://www.google.com/search?q=udm%3D50&udm=2",
        "https://www.google.com/search?q=owl&tbm=isch",
        "https://google.example.org/ai",
        "https://故宫.中国/",
    ],
)
def test_allowed(url):
    assert SHIPPED.decide(url).action == "allow"


def test_a_google_search_is_rewritten_once():
    target = SHIPPED.decide("https://www.google.com.hk/search?q=owl#top").target
    assert target == "https://www.google.com.hk/search?q=owl&udm=14#top"
    assert SHIPPED.decide(target).action == "allow"


def test_no_ordinary_address_of_the_outside_sample_is_blocked():
    urls = outside_data("urls/allow.txt").read_text(encoding="utf-8").split()
    assert [url for url in urls if SHIPPED.decide(url).action == "block"] == []


def test_a_study_adds_to_the_rules_without_undoing_narrower_ones():
    allow = ["poe.com", "www.google.com", "127.0.0.1", "both.org"]
    policy = Policy(
        RULES
        + study_rules(allow, ["HTTPS://*.Answers.org/", "both.org", "wiki.org/Key?page=2"], "salt")
    )
    assert policy.decide("https://poe.com/").action == "allow"
    assert policy.decide("http://127.0.0.1:8000/").action == "allow"
    assert policy.decide("https://www.google.com/aimode").action == "block"
    assert policy.decide("https://www.google.com/search?q=a").action == "rewrite"
    assert policy.decide("https://key.answers.org/1").action == "block"
    pages = ("key/more?a=1&page=2", "key?page=3", "keys?page=2")
    assert [policy.decide(f"https://wiki.org/{page}").rule for page in pages] == ["study", "", ""]
    assert policy.decide("https://both.org/").action == "block"


@given(st.lists(labels, max_size=3), labels)
def test_a_host_rule_covers_subdomains_and_nothing_that_only_looks_like_one(subdomains, prefix):
    policy = Policy(study_rules([], ["llm.test"], "salt"))
    assert policy.decide(f"https://{'.'.join([*subdomains, 'llm.test'])}/").action == "block"
    assert policy.decide(f"https://{prefix}llm.test/").action == "allow"
    assert policy.decide(f"https://llm.test.{prefix}.org/llm.test").action == "allow"


@given(st.sampled_from(["", "https://", "http://a.b/?", "https://youtu.be/"]), st.text())
def test_any_text_gets_a_decision(start, rest):
    policy = Policy([], ["unknown hash"], "salt")
    assert policy.decide(start + rest).action in ("allow", "block")


def test_the_source_video_is_blocked_in_its_usual_spellings():
    policy = Policy([], [source_hash("https://youtu.be/aB3_x?si=share", "salt")], "salt")
    for url in (
        "https://m.youtube.com/watch?app=desktop&v=aB3_x&t=4",
        "https://www.youtube.com/shorts/aB3_x",
        "https://www.youtube-nocookie.com/embed/aB3_x",
    ):
        assert policy.decide(url).rule == "source-video"
    assert policy.decide("https://www.youtube.com/watch?v=other").action == "allow"
    assert source_key("A title where the address should be. Oh/well") is None


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" example.org/a?b ", "https://example.org/a?b"),
        ("example.org:8080", "http://example.org:8080"),
        ("http://a.test", "http://a.test"),
        ("site:example.org owl", "http://search.test/?q=site%3Aexample.org+owl"),
        ("3.14", "http://search.test/?q=3.14"),
    ],
)
def test_the_address_bar(typed, url):
    assert address_or_search(typed, ENGINE) == url


@given(st.text(min_size=1))
def test_search_words_reach_the_engine_whole(words):
    assert parse_qs(urlsplit(ENGINE.search(words)).query) == {"q": [words]}


def test_secrets_are_not_recorded():
    url = "https://me:hunter2@a.test/p@q?q=token&access_token=abc&page=2#id_token=xyz"
    assert without_secrets(url) == "https://a.test/p@q?q=token&access_token=&page=2#id_token="
