import html
import re
import shutil
import subprocess
import sys
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import pytest

from baseliner.analysis.full import full_analysis
from baseliner.collection import import_attempts
from baseliner.errors import BaselinerError
from baseliner.models import import_models
from baseliner.participants import exclude
from baseliner.report import methods, page, write_report
from baseliner.simulation import simulate
from support.studies import make_study, write_csv

HOSTILE = r"""[*<script>alert(1)</script> $\frac$ 5% & #_{^~ \input{x} "`|-- é文化😀"""


def imported(folder, n_tasks, n_people, per_task=5, *, timed=True, verdict=None, **options):
    """Task n is solved by n % 6 people, unless `verdict` says otherwise."""
    study = make_study(folder, n_tasks, per_task=per_task, **options)
    verdict = verdict or (lambda task, slot: int(slot < task % 6))
    rows = [
        [
            f"Secret person {(task * per_task + slot) % n_people}",
            task,
            f"secret answer {task} {slot}",
            verdict(task, slot),
            300 * (slot + 1) + task if timed else "",
        ]
        for task in range(1, n_tasks + 1)
        for slot in range(per_task)
    ]
    header = ["participant_id", "task_id", "answer", "correct", "time_s"]
    import_attempts(study, write_csv(folder / "attempts.csv", [header, *rows]))
    return study


def add_model(study, name, tasks, replay=None):
    rows = [["task_id", "answer", "correct"], *([n, "secret guess", n % 2] for n in tasks)]
    import_models(study, write_csv(study.folder.parent / "model.csv", rows), name, replay=replay)


def words_of(source):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", source)).split())


def drawings_of(source):
    found = re.findall('base64,([^"]*)', source)
    return [" ".join(ElementTree.fromstring(b64decode(each)).itertext()) for each in found]


def contents_of(folder):
    files = (each for each in folder.rglob("*") if each.is_file())
    return {each.relative_to(folder).as_posix(): each.read_bytes() for each in files}


def compile_tables(folder, scratch):
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "tables"]
    copy = shutil.copytree(folder, scratch / "compiled")
    done = subprocess.run(command, cwd=copy, capture_output=True, check=False)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log[-2000:]
    assert "Float too large" not in log
    assert all(float(each) < 30 for each in re.findall(r"Overfull .hbox \(([\d.]+)pt", log)), log


@pytest.fixture(scope="module")
def bots(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bots")
    rows = [
        [n, "Why?", f"secret {n}", [HOSTILE, "History"][n % 2], f"https://example.org/{n}"]
        for n in range(1, 13)
    ]
    header = ["id", "question", "answer", "category", "evidence"]
    sheet = write_csv(folder / "sheet.csv", [header, *rows])
    settings = (
        f"[study]\ntitle = '''{HOSTILE}'''\ncontact = 'secret@example.org'\n"
        f"[[tiers]]\nname = '''{HOSTILE}'''\nmin_correct = 2\n[[tiers]]\nname = '_$^$'"
    )
    study = make_study(folder, n_people=6, sheet=sheet, settings=settings)
    simulate(study, seed=1, events_per_attempt=40)
    add_model(study, HOSTILE, range(1, 11), replay=True)
    add_model(study, "Plain", range(1, 13))
    analysis = full_analysis(study)
    actions = {"Search": 4, "GUI": 12, "Other": 0}
    moves = {name: actions if n else dict.fromkeys(actions, 0) for name, n in actions.items()}
    trails = analysis.trails._replace(actions=actions, transitions=moves)
    analysis = replace(analysis, trails=trails)
    write_report(analysis, folder / "report")
    return analysis, folder / "report"


@pytest.fixture
def empty(tmp_path):
    return full_analysis(make_study(tmp_path))


def test_simulated_is_said_everywhere(bots):
    analysis, folder = bots
    files = contents_of(folder)
    for name in ("solvers-per-task", "time-per-participant", "models-by-tier", "transitions"):
        assert b"/FontFile2" in files[f"figures/{name}.pdf"]
    unmarked = [name for name, content in files.items() if b"SIMULATED" not in content]
    assert {each for each in unmarked if ".pdf" not in each} == {".report-files", "tables.tex"}
    assert methods(analysis).startswith("SIMULATED")


def test_users_text_stays_text_and_nothing_private_shows(bots):
    files = contents_of(bots[1])
    source = files["report.html"].decode()
    assert "<script" not in source
    assert "default-src 'none'" in source
    assert not re.findall('(?:src|href)="(?!data:|#)', source)
    assert f"Human baseline report {HOSTILE}" in words_of(source)
    assert any("[*<scr" in each and "é文化" in each for each in drawings_of(source))
    assert any("_$^$" in each for each in drawings_of(source))
    assert [name for name, content in files.items() if b"secret" in content.lower()] == []


def test_hostile_text_compiles(bots, tmp_path):
    compile_tables(bots[1], tmp_path)


def test_each_model_says_what_its_comparison_rests_on(bots):
    text = words_of((bots[1] / "report.html").read_text("utf-8"))
    assert f"{HOSTILE} 10 from the imported file allowed, differs from people's 2" in text
    assert "Plain 12 from the imported file unknown 0" in text
    assert "follows from how tiers are defined" in text


def test_the_page_shows_each_part_that_has_data(bots, empty):
    text, bare = words_of((bots[1] / "report.html").read_text("utf-8")), words_of(page(empty))
    parts = (
        "Tasks solved by anyone",
        "With claimed and abandoned attempts as wrong",
        "least likely to keep their tier",
        "It is a lower bound",
        "Brier score",
        "each place later",
        "Human results by category",
        "Search 4 25.0% 4 12 0",
        "evidence chain",
    )
    assert [each for each in parts if each not in text or each in bare] == []


def test_a_worker_thread_writes_the_same_bytes_and_leaves_matplotlib_alone(bots, tmp_path):
    with matplotlib.rc_context({"font.size": 30, "text.usetex": True}):
        before = dict.copy(matplotlib.rcParams)
        with ThreadPoolExecutor() as pool:
            written = pool.submit(write_report, bots[0], tmp_path).result()
        assert dict.copy(matplotlib.rcParams) == before
    assert written[0] == tmp_path / "report.html"
    assert contents_of(tmp_path) == contents_of(bots[1])


def test_matplotlib_is_loaded_only_to_draw():
    code = "import sys, baseliner.report; sys.exit('matplotlib' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_new_report_replaces_only_the_old_one(bots, empty, tmp_path):
    folder = shutil.copytree(bots[1], tmp_path / "out")
    mine = {"summary.json": b"{}", "figures/mine.svg": b"mine", "tables/mine.tex": b"mine"}
    for name, content in mine.items():
        (folder / name).write_bytes(content)
    write_report(empty, folder)
    write_report(empty, tmp_path / "fresh")
    assert contents_of(folder) == contents_of(tmp_path / "fresh") | mine


@pytest.mark.parametrize("name", ["methods.tex", "figures"])
def test_a_file_that_is_not_ours_stops_the_report(empty, tmp_path, name):
    (folder := tmp_path / "paper").mkdir()
    (folder / name).write_bytes(b"mine")
    with pytest.raises(BaselinerError, match=name):
        write_report(empty, folder)
    assert contents_of(folder) == {name: b"mine"}


def test_cancelling_keeps_the_old_report(bots, tmp_path):
    def cancel(done, total):
        if done:
            raise InterruptedError

    folder = shutil.copytree(bots[1], tmp_path / "out")
    with pytest.raises(InterruptedError):
        write_report(bots[0], folder, cancel)
    assert contents_of(folder) == contents_of(bots[1])


def test_methods_give_each_version_of_the_rules(bots):
    analysis = bots[0]
    first = analysis.facts.protocols[0]._replace(n_attempts=40)
    second = first._replace(version=2, n_attempts=20, replay=True, stills=3, translation=False)
    text = methods(replace(analysis, facts=analysis.facts._replace(protocols=[first, second])))
    assert "In 40 attempts, the video played once without rewinding; no stills" in text
    assert "In 20 attempts, the video could be replayed; up to 3 stills" in text
    assert "translation was not allowed" in text


def test_imported_attempts_claim_nothing_and_round_half_up(tmp_path):
    study = imported(
        tmp_path, 32, 5, timed=False, verdict=lambda n, slot: int(n <= 17 and not slot)
    )
    add_model(study, "Model", range(1, 33), replay=True)
    analysis = full_analysis(study)
    text = words_of(page(analysis))
    assert "The human baseline is 10.63% (95% interval" in methods(analysis)
    assert "bias-corrected two-way cluster variance" in methods(analysis)
    assert "No attempt has a recorded time" in text
    assert "allowed, people's rule unknown" in text
    for claim in ("SIMULATED", "browser", "asked for consent", "played once", "Secret", "secret"):
        assert claim not in text


def test_an_untimed_correct_attempt_leaves_out_the_time_budget_and_says_why(tmp_path):
    study = make_study(tmp_path, 1, per_task=2)
    header = ["participant_id", "task_id", "answer", "correct", "time_s"]
    rows = [header, ["P1", 1, "a", 1, ""], ["P2", 1, "b", 0, 60]]
    import_attempts(study, write_csv(tmp_path / "a.csv", rows))
    assert "as it needs every correct attempt's time." in words_of(page(full_analysis(study)))


def test_undecided_answers_give_bounds_and_no_baseline(tmp_path):
    study = imported(tmp_path, 2, 5, verdict=lambda task, slot: "" if task + slot == 1 else 1)
    text = words_of(page(full_analysis(study)))
    assert "Human baseline 90.00% to 100.00% bounds" in text
    assert "easy verdicts come first" in text
    assert "Accuracy (mean task score)" not in text


def test_exclusions_are_told_with_the_baseline_that_they_hide(tmp_path):
    study = imported(tmp_path, 6, 10)
    exclude(study, "Secret person 0", "secret reason")
    text = methods(full_analysis(study))
    assert "1 was excluded" in text
    assert "3 because the participant was excluded" in text
    assert "With excluded participants put back, the baseline is 50.00%" in text
    assert "secret" not in text.lower()


@pytest.mark.parametrize(("n_tasks", "n_people", "per_task"), [(1, 5, 5), (3, 1, 1), (1, 1, 1)])
def test_the_smallest_studies_have_no_interval(tmp_path, n_tasks, n_people, per_task):
    text = words_of(page(full_analysis(imported(tmp_path, n_tasks, n_people, per_task))))
    assert "too few tasks or participants for an interval" in text
    assert not re.findall(r"\b(?:None|nan|inf)\b", text)


def test_models_without_people(tmp_path):
    study = make_study(tmp_path, 4)
    add_model(study, "Model", range(1, 5))
    text = words_of(page(full_analysis(study)))
    assert "There is no human baseline yet" in text
    assert "Model 2/4 50.00% [15.00, 85.00]" in text


def test_many_people_and_models_fit_their_pages(tmp_path):
    study = imported(tmp_path, 100, 500)
    add_model(study, "Model", range(1, 101))
    analysis = full_analysis(study)
    models = [analysis.models[0]._replace(name=f"Some-model-{n}B-Instruct") for n in range(50)]
    write_report(replace(analysis, models=models), tmp_path / "out")
    drawings = drawings_of((tmp_path / "out" / "report.html").read_text("utf-8"))
    assert any("Agents' cap, 3,600 s" in each for each in drawings)
    compile_tables(tmp_path / "out", tmp_path)
