"""The manual against the source, and against itself."""

import re
from urllib.parse import unquote

import pytest

import reference
from baseliner.study.settings import flattened, parse_settings
from support.studies import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("exports/*.md")]


def text_of(path):
    return path.read_text(encoding="utf-8")


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.+)", text_of(path))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("name", reference.PAGES)
def test_generated_pages_are_up_to_date(name):
    assert text_of(ROOT / "docs" / name) == reference.fresh(name), "Run `python -m reference`."


def test_every_setting_is_described():
    page = text_of(ROOT / "docs" / "settings.md")
    for key in flattened(parse_settings("", "study.toml")):
        assert ("[{}] {}".format(*key.split(".")) if "." in key else f"[[{key}]]") in page


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", text_of(page)):
        file, _, anchor = unquote(link).partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_leads_to_every_page():
    listed = text_of(ROOT / "README.md")
    assert [each.name for each in ROOT.glob("docs/*.md") if f"docs/{each.name}" not in listed] == []


def test_the_participants_guides_match():
    english, chinese = (text_of(ROOT / "docs" / f"participant{each}.md") for each in ("", ".zh"))
    for shape in (r"(?m)^#+ ", r"(?m)^\d\. ", r"(?m)^\| ", r"(?m)^- ", r"\*\*"):
        assert re.findall(shape, english) == re.findall(shape, chinese)
