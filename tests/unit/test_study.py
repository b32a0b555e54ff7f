import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel, select

from baseliner.errors import BaselinerError
from baseliner.files import staged_folder
from baseliner.participants import add_from_roster, add_participants, all_participants
from baseliner.study import Study, database
from baseliner.study.rows import insert_all
from baseliner.study.schema import Task, TaskRevision
from baseliner.tasks import all_tasks, import_tasks
from support.studies import make_study, write_csv


@pytest.fixture
def study(tmp_path):
    return Study.create(tmp_path / "研究 100% (a)")


def test_the_migrations_build_the_schema(study):
    with study.reading() as session:
        context = MigrationContext.configure(session.connection())
        assert compare_metadata(context, SQLModel.metadata) == []
        assert int(context.get_current_revision()) == database.FORMAT


def test_a_newer_study_is_refused(study):
    with closing(sqlite3.connect(study.folder / "study.sqlite")) as db, db:
        db.execute("UPDATE alembic_version SET version_num = '0099'")
    with pytest.raises(BaselinerError, match="newer version of Baseliner"):
        Study(study.folder)


def test_a_study_is_never_created_over_another(study):
    key = (study.folder / "study.key").read_bytes()
    with pytest.raises(BaselinerError, match="already holds a study"):
        Study.create(study.folder)
    assert (study.folder / "study.key").read_bytes() == key


def test_another_studys_key_is_noticed(study, tmp_path):
    shutil.copy(Study.create(tmp_path / "other").folder / "study.key", study.folder)
    with pytest.raises(BaselinerError, match="another study's"):
        bytes(study.key)


def test_every_setting_is_optional(study):
    preset = study.settings
    (study.folder / "study.toml").write_bytes(b"")
    assert study.settings == preset
    (study.folder / "study.toml").write_text('[study]\ntitle = "视频研究"', encoding="utf-8-sig")
    assert (study.settings.study.title, study.settings.design) == ("视频研究", preset.design)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[design]\nattempts_per_tasks = 3", "design.attempts_per_tasks: unknown key"),
        ("[design]\nattempts_per_task = 0", "design.attempts_per_task"),
        ("[design", "not valid TOML"),
        ('[browser]\nblock = ["two words"]', "not a host"),
        ('[browser]\nengines = ["altavista"]', "neither an engine whose AI"),
        ('[[tiers]]\nname = "Easy"\nmin_correct = 1', "the last has no minimum"),
        ('tiers = [{name="A", min_correct=1}, {name="B", min_correct=3}, {name="C"}]', "tier B"),
    ],
)
def test_a_bad_setting_is_named(study, text, cause):
    (study.folder / "study.toml").write_text(text)
    with pytest.raises(BaselinerError, match=cause):
        study.settings.model_dump()


def test_importing_again_updates_and_versions(tmp_path):
    study = make_study(tmp_path, n_tasks=3)
    rows = [
        ["id", "question", "answer"],
        [1, "Reworded?", "reference 1"],
        [2, "Question 2?", "new"],
    ]
    report = import_tasks(study, write_csv(tmp_path / "again.csv", [*rows, [4, "More?", ""]]))
    assert (report.added, report.changed, report.corrected) == (["4"], ["1", "2"], ["2"])
    with study.reading() as session:
        versions = [(task.version, task.reference_version) for task in all_tasks(session)]
        earlier = session.exec(select(TaskRevision.question).where(TaskRevision.task_id == "1"))
        assert set(earlier) == {"Question 1?", "Reworded?"}
    assert versions == [(2, 1), (1, 2), (1, 1), (1, 0)]


def test_one_bad_row_imports_nothing(study, tmp_path):
    with pytest.raises(BaselinerError, match="row 3"):
        import_tasks(study, write_csv(tmp_path / "t.csv", [["id", "question"], [1, "Q"], [2, ""]]))
    with study.reading() as session:
        assert all_tasks(session) == []


def test_a_roster_adds_each_person_once_under_a_pseudonym(study, tmp_path):
    add_participants(study, 1)
    rows = [["ID", "Name", "E-mail"], [901, "甲", "a@example.org"], [902, "乙", "b@example.org"]]
    add_from_roster(study, write_csv(tmp_path / "roster.csv", rows))
    add_from_roster(study, write_csv(tmp_path / "roster.csv", [*rows, [903, "丙", ""]]))
    with pytest.raises(BaselinerError, match="P002 also has '甲'"):
        add_from_roster(study, write_csv(tmp_path / "roster.csv", [["name"], ["甲"]]))
    with study.reading() as session:
        names = {each.participant_id: each.name for each in all_participants(session)}
    assert names == {"P001": "", "P002": "甲", "P003": "乙", "P004": "丙"}


def test_files_are_replaced_together_or_not_at_all(tmp_path):
    (tmp_path / "a").write_text("old")
    (tmp_path / "b" / "in the way").mkdir(parents=True)

    def replace_both():
        with staged_folder(tmp_path) as staging:
            for name in "ab":
                (staging / name).write_text("new")

    with pytest.raises(OSError, match="b"):
        replace_both()
    assert (tmp_path / "a").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "b"]


def test_rows_stored_in_bulk_are_what_the_orm_would_store(tmp_path):
    rows = [
        {"task_id": "1", "position": 1, "accepted": ["故宫"], "retired_us": None},
        {"task_id": "2", "position": 2, "accepted": [], "retired_us": 0},
    ]
    stored = []
    for name in ("bulk", "orm"):
        with Study.create(tmp_path / name).writing() as session:
            if name == "bulk":
                insert_all(session, Task, rows)
                with pytest.raises(KeyError):
                    insert_all(session, Task, [{"task_id": "3", "position": 3, "misspelt": 1}])
            else:
                session.add_all(Task(**row) for row in rows)
                session.flush()
            stored.append(session.connection().exec_driver_sql("SELECT * FROM tasks").all())
    assert stored[0] == stored[1]
