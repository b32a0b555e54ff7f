import pytest
from hypothesis import given
from hypothesis import strategies as st

from baseliner.analysis.listing import list_attempts
from baseliner.collection import import_attempts
from baseliner.errors import BaselinerError
from baseliner.grading import grade, set_verdicts, verdict_history
from baseliner.grading.rules.matching import matches
from baseliner.tasks import import_tasks
from support.studies import exported, make_study, write_csv

HEADER = ["participant_id", "task_id", "answer", "correct"]


@pytest.mark.parametrize(
    ("answer", "reference"),
    [
        ("  gavin   NEWSOM. ", "Gavin Newsom"),
        ("ＮＶＩＤＩＡ　Ｈ１００", "NVIDIA H100"),
        ("“北京”。", "北京"),
        ("3-4", "3–4"),
        ("Cafe\u0301", "café"),
    ],
)
def test_what_matches(answer, reference):
    assert matches(answer, reference)


@pytest.mark.parametrize(
    ("answer", "reference"),
    [
        ("-5", "5"),
        ("3.5", "35"),
        (".5", "5"),
        ("C", "C++"),
        ("10²", "102"),
        ("1 2", "12"),
        (".", ""),
    ],
)
def test_what_does_not(answer, reference):
    assert not matches(answer, reference)


@given(st.decimals(allow_nan=False, places=2), st.decimals(allow_nan=False, places=2))
def test_different_numbers_never_match(one, other):
    assert matches(str(one), str(other)) == (str(one) == str(other))


@given(st.from_regex(r"[A-Za-z0-9é北]+( [A-Za-z0-9é北]+)*", fullmatch=True))
def test_case_spacing_and_a_full_stop_do_not_matter(text):
    assert matches(f" {text.upper().replace(' ', '  ')}.\n", text)


def verdicts(study):
    return [row["correct"] for row in exported(study).attempts]


@pytest.fixture
def study(tmp_path):
    study = make_study(tmp_path, n_tasks=1, per_task=4)
    answers = [("Reference 1", ""), ("something else", ""), ("reference 1", 0), ("", "")]
    rows = [[f"p{number}", 1, *answer] for number, answer in enumerate(answers)]
    import_attempts(study, write_csv(tmp_path / "attempts.csv", [HEADER, *rows]))
    return study


def test_grading_decides_only_what_is_certain_and_overrules_nobody(study):
    assert (grade(study), grade(study)) == ((1, 0, 0), (0, 0, 0))
    assert verdicts(study) == ["1", "", "0", "0"]


def test_a_persons_verdict_outranks_the_rest_and_history_is_kept(study):
    grade(study)
    ids = [row["attempt_id"] for row in exported(study).attempts]
    set_verdicts(study, [ids[0][:8]], False, "grader", "incomplete")
    set_verdicts(study, ids[1:3], True, "grader")
    set_verdicts(study, ids[1:2], None, "grader")
    grade(study)
    assert verdicts(study) == ["0", "", "1", "0"]
    history = [(each.source, each.correct, each.reason) for each in verdict_history(study, ids[0])]
    assert history == [("rule", True, "the same text"), ("person", False, "incomplete")]
    with pytest.raises(BaselinerError, match="no answer to judge"):
        set_verdicts(study, [ids[0], ids[3]], True, "grader")
    assert verdicts(study)[0] == "0"


def test_correcting_a_reference_reopens_its_verdicts(study, tmp_path):
    grade(study)
    rows = [["id", "question", "answer"], [1, "Question 1?", "Something else"]]
    import_tasks(study, write_csv(tmp_path / "corrected.csv", rows))
    import_attempts(study, tmp_path / "attempts.csv")
    assert verdicts(study) == ["", "", "", "0"]
    grade(study)
    assert verdicts(study) == ["", "1", "", "0"]


def test_a_blank_or_restored_reference_costs_no_verdict(study, tmp_path):
    grade(study)
    before = verdicts(study)
    for references in ([""], ["a slip", "reference 1"]):
        for reference in references:
            rows = [["id", "question", "answer"], [1, "Question 1?", reference]]
            import_tasks(study, write_csv(tmp_path / "again.csv", rows))
        assert verdicts(study) == before


def test_a_table_can_take_its_verdict_back(study, tmp_path):
    import_attempts(
        study, write_csv(tmp_path / "again.csv", [HEADER, ["p2", 1, "reference 1", ""]])
    )
    assert verdicts(study)[2] == ""
    grade(study)
    assert verdicts(study)[2] == "1"


def test_a_grader_sees_the_question_that_was_answered(study, tmp_path):
    report = import_tasks(study, write_csv(tmp_path / "t.csv", [["id", "question"], [1, "Other?"]]))
    assert report.reworded == ["1"]
    waiting = list_attempts(study, undecided=True, not_counted=False)
    assert [row["question"] for row in waiting] == ["Question 1?"] * 2
