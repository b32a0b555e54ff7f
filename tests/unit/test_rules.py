import subprocess
import sys
import time
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from baseliner.grading.rules import decide, numerals, same_answer_key
from baseliner.grading.rules.matching import matches


def cases(table):
    """A line is: answer | reference | question, where there is one."""
    rows = [[cell.strip() for cell in line.split("|")] for line in table.strip().splitlines()]
    return [(*row, "")[:3] for row in rows]


CORRECT = """
    **Gavin  NEWSOM** | Gavin Newsom
    臺灣大學 | 台湾大学
    Beatles | The Beatles
    J.R.R. Tolkien | JRR Tolkien
    north-east | Northeast
    Simon & Garfunkel | Simon and Garfunkel
    Paris France | Paris, France
    F16 | F-16
    The answer is Mumbai. | Mumbai
    答案是北京 | 北京
    The cat is named Nimis | Nimis | What is the cat's name?
    Oslo is the capital of Norway | Oslo | What is the capital of Norway?
    true | Yes
    星期一 | Monday
    1,234 | 1234
    2.50 | 2.5
    .5 | 0.5
    3/4 | 0.75
    minus five | −5
    1万 | 10000
    1.2 million | 120万
    两千零五 | 2005
    两千五 | 2500
    二〇一九年 | 2019
    nineteen eighty-four | 1984
    one hundred and five | 105
    third | 3rd
    第三 | 3
    一共有3个 | 3
    XIV | 14
    World War 2 | World War II
    Apollo eleven | Apollo 11
    fifty percent | 50%
    百分之五十 | 50 %
    52 | 52% | What percentage voted?
    1.5 km | 1500 metres
    三千米 | 3 km
    12 inches | 1 ft
    1,128 ft | 1128 | How tall is it, in feet?
    55元 | 55RMB
    $5 million | 5,000,000 dollars
    48 | 48 robots | How many robots are there?
    AD 189 | 189
    公元前44年 | 44 B.C.
    1st of January, 2012 | 2012-01-01
    2012年1月1日 | Jan. 1, 2012
    25/12/2020 | 12/25/2020
    5 March 1902 | 1902 | In what year did it open?
    2h14m56s | 2:14:56
    2小时14分56秒 | 02:14:56
    85 min 37 sec | 85:37
    90 minutes | 1 hour and 30 minutes
    2:30 p.m. | 14:30
    116 | 2005 − 1889 = 116
    3 to 4 | 3–4
    It was finished in 1902 by Gaudí. | 1902
    In 2024 there were 48 robots | 48 | How many robots were there in 2024?
    Built in 1914 and 1936, 22 years apart | 22 | How many years apart were they built?
    Bob and Alice | Alice, Bob | Who wrote it?
    上海和北京 | 北京、上海
    750 m; 150 m | 750 metres, 150 metres
"""
WRONG = """
    1903 | 1902
    35 | 3.5
    three | 4
    两千五 | 2005
    -4 | 5
    51% | 62%
    5 km | 5 m
    5 miles | 5 km
    5mW | 5 MW
    0124 | 0193
    44 AD | 44 BC
    2 January 2012 | 2012-01-01
    03/04/2020 | 5 June 2020
    2013 | 1 January 2012
    2:21:28 | 2h14m56s
    no | Yes
    April | March
    about 200 | 900
    30 robots | 48 robots
    It was finished in 1910 by Gaudí. | 1902
    In 2024 there were 30 robots | 48 | How many robots were there in 2024?
    750 m, 130 m | 750 m, 150 m
    5-0 | 3-4
    I could not find it | Mumbai
    I don't know. | 3
    没找到 | 北京
    [no answer] | Mumbai
    The fare cannot be determined from these blurry frames | 280 | What is the fare?
"""
UNDECIDED = """
    Bombay | Mumbai | | no rule applies
    5 Mb | 5 MB | | a missing or different unit
    5MW | 5mW | | a missing or different unit
    Give Up | Help | Which album? | no rule applies
    2011年 | 100年 | 民国几年? | a number that can be read in two ways
    Tolkein | Tolkien | | a near miss
    Zurich | Zürich | | a near miss
    北京 | Beijing | | a possible translation
    1902 or 1903 | 1902 | | a hedge
    1904 or 1905 | 1902 | | a hedge
    maybe Paris | Paris | | a hedge
    1902? | 1902 | | a hedge
    not 1902 | 1902 | | a negation
    not 1903 | 1902 | | a negation
    It isn't Paris | Paris | | a negation
    不是北京 | 北京 | | a negation
    more than 48 | 48 | | an estimate or a range
    40-50 | 48 | | an estimate or a range
    五十多 | 50 | | an estimate or a range
    about 48 | 48 | | an estimate or a range
    around 1900 | 1902 | | an estimate or a range
    03/04/2020 | 3 April 2020 | | an ambiguous date
    4 March 2020 | 03/04/2020 | | an ambiguous date
    March 2020 | 4 March 2020 | | a more or less precise date
    4 March 2020 | 2020 | | a more or less precise date
    -5 | 5 | | a different sign
    3.14 | 3.14159 | | a near miss
    1.2 million | 1,234,567 | | a near miss
    50 | 48 | | a near miss
    1127 | 1128 | What is its height? | a near miss
    344 m | 1128 ft | | a near miss
    2:14:57 | 2:14:56 | | a near miss
    1.234 | 1,234 | | a number that can be read in two ways
    7 | 007 | | a number that can be read in two ways
    6/8 | 3/4 | | a number that can be read in two ways
    '02 | 1902 | | a number that can be read in two ways
    two and a half | 2.5 | | a number that can be read in two ways
    5 feet and 11 inches | 180 cm | | a number that can be read in two ways
    2:30 | 14:30 | | a number that can be read in two ways
    55 | 55 RMB | | a missing or different unit
    $8 | 55 RMB | | a missing or different unit
    0.5 | 50% | | a missing or different unit
    44 | 44 BC | | a missing or different unit
    4 kPa | 4000 | | a missing or different unit
    212 °F | 100 °C | | a missing or different unit
    Alice | Alice and Bob | | only part of the reference
    Paris, Texas | Paris | | the reference among other words
    Bob, Alice | Alice, Bob | Name them in order. | a different order
    150 m, 750 m | 750 m, 150 m | | a different order
    Bob and Alice | Alice and Bob | Who won gold and silver? | a different order
    4-3 | 3-4 | | a different order
"""
NEVER_CORRECT = """
    C# | C++
    C | C++
    A | A-
    NET | .NET
    5 | 5!
    102 | 10²
    10² | 10
    12 | 1 2
    a+b*c | (a+b)*c
    5" | 5'
    Marian | Maria N
    Mary, Ann Lee | Mary Ann, Lee
    Vitamin A | Vitamin
    Malcolm 10 | Malcolm X
    North York | York | Which city lies to the north?
    Bob's father | Bob | Who is the father?
    Rome is older than Paris | Paris | Which is older than the other, Rome or Paris?
    3 cats | 3 dogs | How many cats and dogs?
    3 lakh | 3
    14 | XIV | What is carved there, in Roman numerals?
    3.1 | 3.10 | Which version?
    Python 3.1 | Python 3.10 | Which Python?
    Taipei 101 has plenty | 101 | How many floors?
    3rd | 3 | How many are there?
    48 robots and 50 robots | 48 | How many robots?
    Of the 3 towers, 2 are red | 3 | How many of the 3 towers are red?
    Some say 1902, but it was a year later | 1902
    the year before 1902 | 1902
    1902年之后 | 1902
    1900s | 1900
    2:30 am | 2:30 pm
    2:30 | 2:30 pm
    Alice, Bob and Carol | Alice and Bob
    Alice, Alice | Alice, Bob
    後 | 后 | 它的简体字是什么？
"""
NEVER_WRONG = """
    James VI | James I
    Windows 6.1 | Windows 7
    Samsung | 三星
    Curtis Jackson, 49 | 50 Cent
    two dozen | 24
    2 lakh | 200000
    1 234 | 1234
    1,5 | 1.5
    1.234,5 | 1234.5
    1万2千 | 12000
    5k | 5000
    10^3 | 1000
    1.5 | 1,500,000 | How many, in millions?
    三四 | 3
    民国8年 | 1919
    1320 AH | 1902
    early 20th century | 1902
    the year the war ended | 1945
    1990-95 | 1990-1995
    6-12 miles | 10-20 km
    9:00 EST | 14:00
    Built in 1914 and 1936 | 22 | How many years apart were they built?
    Tower 42 and the Shard | 2 | How many towers are there?
    I could not find any | 0
    It is not known | Unknown
    I could not find it, maybe Bombay | Mumbai
    I could not find the city so bombay | Mumbai | Which city?
    I could not find the year, but it is when the war ended | 1945
    I Don't Know | I Don't Know Why
"""


@pytest.mark.parametrize(
    ("allowed", "answer", "reference", "question"),
    [
        (allowed, *case)
        for table, allowed in [
            (CORRECT, {True}),
            (WRONG, {False}),
            (NEVER_CORRECT, {False, None}),
            (NEVER_WRONG, {True, None}),
        ]
        for case in cases(table)
    ],
)
def test_verdicts(allowed, answer, reference, question):
    decision = decide(answer, reference, question=question)
    assert decision.correct in allowed, decision.reason


@pytest.mark.parametrize("line", UNDECIDED.strip().splitlines())
def test_what_is_left_to_a_person_and_why(line):
    answer, reference, question, reason = (cell.strip() for cell in line.split("|"))
    assert decide(answer, reference, question=question) == (None, reason)


@pytest.mark.parametrize(
    ("answer", "reference", "accepted", "correct"),
    [
        ("bombay", "Mumbai", ["Bombay"], True),
        ("1903", "1902", ["nineteen hundred and three"], True),
        ("1910", "1902", ["1903", " "], False),
        ("1910", "1902", ["the coronation year"], None),
        (" ", "1902", [], False),
        ("1902", " ", ["1902"], None),
        ("", "", [], None),
    ],
)
def test_accepted_answers_and_blanks(answer, reference, accepted, correct):
    assert decide(answer, reference, accepted).correct is correct


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (" ＰＡＲＩＳ。", "paris", True),
        ("臺北、 高雄", "台北，高雄", True),
        ("1, 234", "1,234", False),
        ("Paris?", "Paris", False),
        ("-5", "5", False),
        ("5 mW", "5 MW", False),
        ("A, B", "B, A", False),
    ],
)
def test_answers_that_are_judged_once(one, other, same):
    assert (same_answer_key(one) == same_answer_key(other)) is same


def in_english(number):
    names = {value: word for word, value in numerals.CARDINALS.items()}
    for scale in (10**9, 10**6, 1000, 100):
        if number >= scale:
            count, rest = divmod(number, scale)
            return f"{in_english(count)} {names[scale]}" + (f" {in_english(rest)}" if rest else "")
    return names.get(number) or f"{names[number // 10 * 10]}-{names[number % 10]}"


def in_chinese(number):
    for place, mark in zip((10**8, 10**4, 1000, 100, 10), "亿万千百十", strict=True):
        if number >= place:
            count, rest = divmod(number, place)
            gap = "零" if rest < place // 10 else ""
            return in_chinese(count) + mark + (gap + in_chinese(rest) if rest else "")
    return "零一二三四五六七八九"[number]


whole_numbers = st.integers(0, 3000) | st.integers(0, 10**12 - 1)
notations = st.sampled_from([str, "{:,}".format, in_english, in_chinese])


@given(whole_numbers, notations, notations)
def test_a_number_is_read_in_every_notation(number, one, other):
    assert decide(one(number), other(number)).correct


@given(whole_numbers, st.integers(1, 1000), notations, notations)
def test_different_numbers_are_never_correct(number, gap, one, other):
    assert not decide(one(number), other(number + gap)).correct


@given(st.decimals(-1000, 1000, places=3), st.decimals(-1000, 1000, places=2))
def test_decimals_are_correct_only_when_equal(one, other):
    assert bool(decide(str(one), str(other)).correct) == (one == other)
    assert decide(f"{one} km", f"{one * 1000} m").correct


@given(st.integers(1, 3999))
def test_roman_numerals_are_read(number):
    written = "i" * number
    for long, short in zip(
        ["iiiii", "vv", "xxxxx", "ll", "ccccc", "dd", "dcccc", "cccc", "lxxxx", "xxxx", "viiii"],
        ["v", "x", "l", "c", "d", "m", "cm", "cd", "xc", "xl", "ix"],
        strict=True,
    ):
        written = written.replace(long, short)
    assert numerals.from_roman(written.replace("iiii", "iv")) == number


days = st.dates(date(1000, 1, 1), date(2999, 12, 31))
date_forms = st.sampled_from(
    ["{0}", "{0.day} {0:%B %Y}", "{0:%b} {0.day}, {0.year}", "{0.year}年{0.month}月{0.day}日"]
)


@given(days, days, date_forms, date_forms)
def test_dates_are_read_in_every_form(day, another, one, other):
    assert decide(one.format(day), other.format(day)).correct
    assert decide(one.format(day), other.format(another)).correct is (day == another)


@given(
    st.tuples(st.integers(0, 99), st.integers(0, 59), st.integers(0, 59)),
    st.sampled_from(["{}:{:02}:{:02}", "{}h{}m{}s", "{} hours, {} min {} sec", "{}小时{}分{}秒"]),
)
def test_durations_are_read_in_every_form(parts, form):
    seconds = parts[0] * 3600 + parts[1] * 60 + parts[2]
    assert decide(form.format(*parts), f"{seconds} seconds").correct
    assert not decide(form.format(*parts), f"{seconds + 1} seconds").correct


FRAGMENTS = (
    "0|1|12|2020|٣|²|.|,|:|/|-|=|%|$| | | |N|and|or|one|hundred|second|may|pm|km|bc|the|is|"
    "not found|零|两|十|万|年|月|日|第|\x00|\ud800|ß|?|(|**"
)
texts = st.text() | st.lists(st.sampled_from(FRAGMENTS.split("|"))).map("".join)


@given(texts, texts, texts)
def test_any_text_gets_a_reason_and_equals_itself(answer, reference, question):
    assert decide(answer, reference, question=question).reason
    assert bool(decide(answer, answer, question=question).correct) == matches(answer, answer)


@pytest.mark.parametrize(
    "piece",
    ["9", "1,", "1.", "1 ", "1:", "a.", "one ", "万", "一", "(", "**a", "not ", "1+", "月 "],
)
@pytest.mark.parametrize("reference", ["1902", "Alice, Bob"])
def test_the_longest_answers_take_little_time(piece, reference):
    start = time.process_time()
    assert not decide(piece * (20_000 // len(piece)) + "=", reference).correct
    assert time.process_time() - start < 2


def test_the_chinese_converter_is_loaded_only_for_chinese():
    script = (
        "import sys; from baseliner.grading.rules import decide\n"
        "for answer in ('two', '兩'): print(decide(answer, '2').correct, 'opencc' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.split() == ["True", "False", "True", "True"]
