"""Equal answers, second graders, adjudication and the LLM judge, in a study."""

import json

import openpyxl
import pytest

from baseliner.collection import import_attempts
from baseliner.errors import BaselinerError
from baseliner.grading import grade, judge_item, set_verdicts, verdict_history
from baseliner.grading.agreement import agreement_of
from baseliner.grading.answers import list_items
from baseliner.grading.by_model import ask_judge
from baseliner.grading.sheets import Which, read_sheet, write_sheet
from baseliner.models import change_model, import_models
from baseliner.participants.withdrawal import erase_participant
from baseliner.study.editing import change_settings
from baseliner.study.schema import Decision
from baseliner.tasks import edit_task
from baseliner.validation import decide
from support.judge_server import JudgeServer, saying
from support.studies import exported, make_study, read_csv, run, write_csv

ANSWERS = ["Peking", "peking.", "=Nanjing", "Shanghai", "Beijing"]


def add_answers(study, answers, start=0):
    rows = [[f"secret{n}", 1, answer] for n, answer in enumerate(answers, start)]
    import_attempts(
        study,
        write_csv(study.folder.parent / "a.csv", [["participant_id", "task_id", "answer"], *rows]),
    )


@pytest.fixture
def study(tmp_path):
    sheet = write_csv(
        tmp_path / "tasks.csv", [["id", "question", "answer"], [1, "Which city?", "Beijing"]]
    )
    add_answers(study := make_study(tmp_path, per_task=6, sheet=sheet), ANSWERS)
    grade(study)
    return study


def marks(study):
    return [row["correct"] for row in exported(study).attempts]


def item(study, answer):
    return next(each for each in list_items(study) if each.answer == answer)


def filled(study, path, verdicts, which=Which.OPEN):
    write_sheet(study, path, which)
    workbook = openpyxl.load_workbook(path)
    header, *rows = workbook.active.iter_rows()
    answer, mark = ([cell.value for cell in header].index(name) for name in ("answer", "verdict"))
    for row in rows:
        assert row[answer].data_type == "s"
        assert "secret" not in str([cell.value for cell in row])
        row[mark].value = verdicts.get(row[answer].value)
    workbook.save(path)
    return path


def test_equal_answers_are_judged_once_for_people_models_and_latecomers(study, tmp_path):
    import_models(study, write_csv(tmp_path / "m.csv", [["task_id", "answer"], [1, "PEKING"]]))
    waiting = json.loads(run("verdicts", "queue", study.folder, "--json"))
    assert [each["answer"] for each in waiting] == ["=Nanjing", "PEKING", "Shanghai"]
    run("verdicts", "set", study.folder, "correct", waiting[1]["item"])
    add_answers(study, ["Peking"], start=5)
    assert grade(study) == (1, 0, 1)
    assert marks(study) == ["1", "1", "", "", "1", "1"]
    assert exported(study).summary["models"]["m"]["accuracy"] == 1


def test_a_verdict_on_an_old_reference_is_refused_or_passed_over(study, tmp_path):
    seen, sheet = item(study, "Peking"), filled(study, tmp_path / "s.xlsx", {"Peking": 1})
    edit_task(study, "1", {"reference": "Tianjin"})
    with pytest.raises(BaselinerError, match="corrected just now"):
        judge_item(study, seen, True, "me")
    with pytest.raises(BaselinerError, match="no verdict on a present answer"):
        read_sheet(study, sheet, "other")


def test_graders_who_differ_leave_an_answer_undecided_until_it_is_adjudicated(study, tmp_path):
    for answer, correct in (("Peking", True), ("Shanghai", False), ("=Nanjing", False)):
        judge_item(study, item(study, answer), correct, "me")
    second = filled(study, tmp_path / "2.xlsx", {"Peking": "no", "Shanghai": 0, "=Nanjing": "错误"})
    for _ in range(2):
        run("verdicts", "read", study.folder, second, "--by", "Their Name")
    assert marks(study) == ["", "", "0", "0", "1"]
    grade(study)
    assert marks(study) == ["", "", "0", "0", "1"]
    with pytest.raises(BaselinerError, match="may hold verdicts"):
        write_sheet(study, second)
    third = filled(study, tmp_path / "3.xlsx", {"Peking": 1}, Which.DISPUTED)
    assert read_sheet(study, third, "third") == (1, 0, 0, True)
    assert marks(study) == ["1", "1", "0", "0", "1"]

    found, result = agreement_of(list_items(study)), exported(study)
    assert found.pairs == [("main grader", "grader 2", 3, 2 / 3, 0)]
    assert (found.fleiss_kappa, found.krippendorff_alpha) == pytest.approx((-0.2, 0))
    history = [
        (row["grader"], row["correct"], row["stands"])
        for row in read_csv(result.folder / "verdicts.csv")[:3]
    ]
    assert history == [("main grader", "1", "0"), ("grader 2", "0", "0"), ("adjudicator", "1", "1")]
    assert not any(b"Their Name" in content for content in result.files.values())
    run("verdicts", "set", study.folder, "undecided", result.attempts[0]["attempt_id"])
    assert marks(study)[:2] == ["", "1"]


def test_a_files_verdicts_stand_until_the_model_is_regraded(study, tmp_path):
    import_models(
        study, write_csv(tmp_path / "m.csv", [["task_id", "answer", "correct"], [1, "Beijing", 0]])
    )
    for regraded, accuracy, source in (
        (False, 0, "imported"),
        (True, 1, "rule"),
        (False, 0, "imported"),
    ):
        change_model(study, "m", regraded=regraded)
        grade(study)
        found = exported(study).summary["models"]["m"]
        assert (found["accuracy"], found["verdict_sources"]) == (accuracy, {source: 1})


def test_the_judge_is_off_until_set_up_then_resumes_and_is_outranked(study):
    with pytest.raises(BaselinerError, match="No LLM judge"):
        ask_judge(study)
    is_garbled = True

    def reply(request):
        if request.answer == "Shanghai" and is_garbled:
            return saying("I like cities.")
        verdict = "correct" if "eking" in request.answer else "wrong"
        return saying(request.opinion(verdict, "a private thought"))

    with JudgeServer(reply) as server:
        change_settings(study, {"judge.url": server.endpoint.url, "judge.model": "small"})
        assert "No usable reply for 1 answer" in run("judge", study.folder, fails=True)
        assert marks(study) == ["1", "1", "0", "", "1"]
        is_garbled = False
        add_answers(study, ["Peking"], start=5)
        server.requests.clear()
        assert (ask_judge(study).n_cached, len(server.requests)) == (1, 1)
    assert marks(study) == ["1", "1", "0", "0", "1", "1"]
    (kept,) = verdict_history(study, exported(study).attempts[3]["attempt_id"])
    assert (kept.reason, "Shanghai" in kept.prompt, bool(kept.grader)) == (
        "a private thought",
        True,
        True,
    )
    judge_item(study, item(study, "Peking"), False, "me")
    assert marks(study)[:2] == ["0", "0"]
    erase_participant(study, "secret3")
    assert b"Shanghai" not in (study.folder / "study.sqlite").read_bytes()


def test_a_second_judge_is_compared_and_replaces_the_first_only_when_asked(study):
    verdict = "correct"
    with JudgeServer(lambda request: saying(request.opinion(verdict))) as server:
        change_settings(study, {"judge.url": server.endpoint.url, "judge.model": "first"})
        ask_judge(study)
        verdict = "wrong"
        change_settings(study, {"judge.model": "second"})
        run("judge", study.folder, "--all")
        assert marks(study) == ["1"] * 5
        assert ("LLM judge", "other LLM judge", 3, 0, 0) in agreement_of(list_items(study)).pairs
        server.requests.clear()
        run("judge", study.folder, "--redo")
        assert (marks(study), server.requests) == (["0", "0", "0", "0", "1"], [])


def test_the_main_grader_may_judge_after_the_second_without_adjudicating(study, tmp_path):
    sheet = filled(study, tmp_path / "2.xlsx", {"Peking": 1, "Shanghai": 1})
    for name in ("Bob", "bob"):
        read_sheet(study, sheet, name)
    waiting = json.loads(run("verdicts", "queue", study.folder, "--unchecked", "--json"))
    peking, shanghai = (each["item"] for each in waiting)
    assert "differs" not in run("verdicts", "set", study.folder, "correct", peking)
    assert "differs on 1 answer" in run("verdicts", "set", study.folder, "wrong", shanghai)
    assert marks(study) == ["1", "1", "", "", "1"]
    run("verdicts", "set", study.folder, "wrong", shanghai)
    assert marks(study) == ["1", "1", "", "0", "1"]
    assert agreement_of(list_items(study)).pairs == [("main grader", "grader 2", 2, 0.5, 0)]


def test_a_copied_verdict_follows_its_original(study):
    first = exported(study).attempts[0]["attempt_id"]
    set_verdicts(study, [first], True, "me")
    grade(study)
    for correct, mark in ((False, "0"), (None, ""), (True, "1")):
        set_verdicts(study, [first], correct, "me")
        assert marks(study)[:2] == [mark, mark]


def model_with(study, *row):
    header = ["task_id", "answer", "correct"][: len(row) + 1]
    return write_csv(study.folder.parent / "m.csv", [header, [1, *row]])


def model_accuracy(study):
    return exported(study).summary["models"]["m"]["accuracy"]


def test_a_models_answer_that_comes_back_has_its_verdict_again(study):
    import_models(study, model_with(study, "Tianjin"))
    judge_item(study, item(study, "Tianjin"), False, "me")
    import_models(study, model_with(study, "Wuhan"))
    add_answers(study, ["Beijing"], start=5)
    import_models(study, model_with(study, "Tianjin"))
    assert model_accuracy(study) == 0


def test_going_back_to_a_files_verdicts_drops_copies_and_names_what_still_outranks(study):
    judge_item(study, item(study, "Peking"), False, "me")
    import_models(study, model_with(study, "Peking", 1))
    change_model(study, "m", regraded=True)
    grade(study)
    assert model_accuracy(study) == 0
    assert (change_model(study, "m", regraded=False), model_accuracy(study)) == ([], 1)
    change_model(study, "m", regraded=True)
    judge_item(study, item(study, "Peking"), False, "me")
    assert "1 answer, a person's" in run("models", "set", study.folder, "m", "--file-verdicts")


def test_a_files_verdict_on_an_old_reference_returns_only_if_it_was_scored_again(study):
    file = model_with(study, "Peking", 1)
    import_models(study, file)
    edit_task(study, "1", {"reference": "Beijing, China"})
    said = run("models", "import", study.folder, file)
    assert ("0 correct by the file" in said, "--rescored" in said) == (True, True)
    assert model_accuracy(study) is None
    run("models", "import", study.folder, file, "--rescored")
    assert model_accuracy(study) == 1


def test_a_public_export_has_no_id_that_tells_of_an_answer_or_a_name(study, tmp_path):
    import_models(study, model_with(study, "Beijing", 1))
    full = exported(study)
    ids = [row["attempt_id"] for row in read_csv(full.folder / "verdicts.csv")]
    run("export", study.folder, "--out", out := tmp_path / "public", "--public")
    text = "".join(each.read_text("utf-8") for each in out.glob("*.[cj]s[vo]*"))
    assert [each for each in (*ids, "secret") if each in text] == []
    joined = {
        row["attempt_id"]
        for name in ("attempts", "model_attempts")
        for row in read_csv(out / f"{name}.csv")
    }
    assert len(joined & {row["attempt_id"] for row in read_csv(out / "verdicts.csv")}) == 2


def test_a_further_accepted_answer_leaves_peoples_correct_verdicts_standing(study):
    judge_item(study, item(study, "Peking"), True, "me")
    judge_item(study, item(study, "Shanghai"), False, "me")
    for accepted in ("Peiping", "Peiping\nKhanbaliq"):
        edit_task(study, "1", {"accepted": accepted})
        assert marks(study) == ["1", "1", "", "", ""]
    add_answers(study, ["peking"], start=5)
    grade(study)
    assert marks(study) == ["1", "1", "", "", "1", "1"]
    edit_task(study, "1", {"reference": "Tianjin"})
    assert marks(study) == [""] * 6


def test_removing_an_accepted_answer_reopens_the_verdicts_that_may_rest_on_it(study):
    edit_task(study, "1", {"accepted": "Peiping"})
    judge_item(study, item(study, "Peking"), True, "me")
    edit_task(study, "1", {"accepted": "Khanbaliq"})
    assert marks(study)[:2] == ["", ""]


def test_a_further_accepted_answer_settles_no_dispute_and_undoes_no_change_of_mind(study, tmp_path):
    for answer in ("Peking", "=Nanjing", "Shanghai"):
        judge_item(study, item(study, answer), True, "me")
    read_sheet(study, filled(study, tmp_path / "2.xlsx", {"Peking": 0}), "other")
    edit_task(study, "1", {"accepted": "Peipnig"})
    assert marks(study)[:4] == ["", "", "1", "1"]
    judge_item(study, item(study, "=Nanjing"), False, "me")
    assert marks(study)[:4] == ["", "", "0", "1"]
    edit_task(study, "1", {"accepted": "Peiping"})
    assert marks(study)[:4] == ["", "", "", "1"]
    read_sheet(study, filled(study, tmp_path / "3.xlsx", {"Shanghai": 0}), "other")
    assert item(study, "Shanghai").is_disputed


def test_a_second_grader_has_one_number_in_the_table_and_the_figures(study, tmp_path):
    read_sheet(study, filled(study, tmp_path / "a.xlsx", {"Shanghai": 0}), "A")
    edit_task(study, "1", {"reference": "Tianjin"})
    judge_item(study, item(study, "Shanghai"), True, "me")
    read_sheet(study, filled(study, tmp_path / "b.xlsx", {"Shanghai": 1}), "B")
    result = exported(study)
    (pair,) = json.loads(result.files["analysis.json"])["agreement"]["pairs"]
    rows = read_csv(result.folder / "verdicts.csv")
    numbers = {row["correct"]: row["grader"] for row in rows if row["source"] == "second"}
    assert (pair["second"], numbers) == ("grader 2", {"1": "grader 2", "0": "grader 3"})


@pytest.mark.parametrize(
    ("question", "expected"),
    [("Which island, in simplified Chinese?", ["1", ""]), ("Which island?", ["1", "1"])],
)
def test_answers_in_two_scripts_are_judged_apart_where_the_script_is_asked_for(
    tmp_path, question, expected
):
    sheet = write_csv(tmp_path / "t.csv", [["id", "question", "answer"], [1, question, "台湾"]])
    add_answers(study := make_study(tmp_path, sheet=sheet), ["台湾", "臺灣"])
    grade(study)
    assert marks(study) == expected


def test_a_model_does_not_lack_a_retired_task(tmp_path):
    decide(study := make_study(tmp_path, 3), ["3"], Decision.RETIRE, "faulty")
    (imported,) = import_models(study, model_with(study, "Peking"))
    assert imported.n_missing_tasks == 1
