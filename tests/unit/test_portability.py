"""Faults of other Pythons, which the one that runs the tests may not have."""

import re

from support.studies import ROOT


def test_no_pattern_repeats_a_group_possessively():
    """Early 3.11s, such as Debian 12's, match `(?:x)*+` wrongly. Write `(?>(?:x)*)` instead."""
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")
    sources = {path: path.read_text(encoding="utf-8") for path in ROOT.glob("app/**/*.py")}
    assert len(sources) > 100
    assert [name for name, source in sources.items() if possessive.search(source)] == []
