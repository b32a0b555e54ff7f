import csv
import io
import tempfile
import zipfile
from datetime import date, time, timedelta
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from baseliner.errors import BaselinerError
from baseliner.tables import ReadOptions, cells
from baseliner.tables.grids import cell_text
from baseliner.tasks.sheet import read_task_sheet

CLEAN = 'id,question,answer\n1,"故宫在哪个城市, 请回答?",北京\n2,Who?,35\n'
TASKS = [("1", "故宫在哪个城市, 请回答?", "北京"), ("2", "Who?", "35")]


def read(path, **options):
    rows = read_task_sheet(path, ReadOptions(**options)).rows
    return [(row.cells["task_id"], row.cells["question"], row.cells["reference"]) for row in rows]


def saved(folder, content, name="tasks.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def workbook(folder, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(folder / "tasks.xlsx")
    return folder / "tasks.xlsx"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("gbk"),
        CLEAN.replace("\n", "\r"),
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("\n1,", "\n1.,"),
        CLEAN.replace("\n", ",\r\n") + ",,,\r\n",
        "Tasks, final version\n\n" + CLEAN.replace("\n2", "\n\n   \n2"),
        CLEAN.replace("id,question,answer", "Task ID , QUESTION,Final answer"),
        CLEAN.replace("id,question,answer", "编号,问题,答案"),
        CLEAN.replace("\n1,", "\n1.0,").replace("\n2,", "\n２,"),
        "sep=;\nid;question;answer\n1;故宫在哪个城市, 请回答?;北京\n2;Who?;35",
        "answer\tquestion\tid\n北京\t故宫在哪个城市, 请回答?\t1\n35\tWho?\t2\n",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    assert read(saved(tmp_path, content)) == TASKS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("id,question,answer\n", "no rows"),
        ("nr,Frage,Antwort\n1,Wo?,Paris\n", "Row 1 reads: 'nr', 'Frage'"),
        ("id,frage,answer\n1,a,b\n", "no column for 'question'"),
        ("id,question,answer\na,Q,1\nA,Q,2\n,Q,3\nb,,4", r"(?s)row 3.*row 2.*row 4.*empty.*row 5"),
        ("id,question,answer\n1,Where, exactly?,Paris\n", "row 2: it has more cells"),
        ('id,question,answer\n1,"Where?,Paris\n2,Who?,Me\n', "line 2: a quotation mark"),
        ("id,question,answer\n1,Q,#REF!\n", "spreadsheet error #REF!"),
        ("id,question,answer,Answer\n1,Q,a,b\n", "2 columns that could be reference"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(BaselinerError, match=cause):
        read(saved(tmp_path, content))


def test_a_damaged_workbook_is_refused(tmp_path):
    with pytest.raises(BaselinerError, match="cannot be read as a workbook"):
        read(saved(tmp_path, b"PK\x03\x04 and no more", "tasks.xlsx"))


def test_columns_and_encoding_can_be_named(tmp_path):
    path = saved(tmp_path, "nr,Frage,answer,answer\n7,Wo?,no,Köln\n".encode("mac-roman"))
    columns = {"task_id": "nr", "question": "frage", "reference": "answer (2)"}
    assert read(path, columns=columns, encoding="mac-roman") == [("7", "Wo?", "Köln")]


def test_typed_cells_read_as_they_were_meant(tmp_path):
    answers = [
        (35.0, "General", "35"),
        (0.1 + 0.2, "General", "0.3"),
        (1_042_000, "£#,##0", "1042000"),
        (0.525, "0.0%", "52.5%"),
        (7, "000", "007"),
        (time(2, 14, 56), "h:mm:ss", "2:14:56"),
        (timedelta(hours=26, seconds=1.5), "[h]:mm:ss.0", "26:00:01.5"),
        (date(2024, 3, 9), "yyyy/m/d", "2024-03-09"),
        (date(2023, 9, 1), "mmm-yy", "2023-09"),
    ]
    rows = [[n, "Q?", value] for n, (value, _, _) in enumerate(answers, start=1)]
    path = workbook(
        tmp_path, notes=[["Read me"]], tasks=[["band"], ["id", "question", "answer"], *rows]
    )
    book = openpyxl.load_workbook(path)
    for number, (_, number_format, _) in enumerate(answers, start=3):
        book["tasks"].cell(number, 3).number_format = number_format
    book.save(path)
    assert [reference for _, _, reference in read(path)] == [text for _, _, text in answers]


def test_two_sheets_of_tasks_need_a_choice(tmp_path):
    header = ["id", "question", "answer"]
    path = workbook(tmp_path, old=[header, [1, "a", "b"]], new=[header, [1, "c", "d"]])
    with pytest.raises(BaselinerError, match=r"several sheets \('old', 'new'\)"):
        read(path)
    assert read(path, sheet="new") == [("1", "c", "d")]


def test_an_open_document_sheet(tmp_path):
    def row(*texts):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        return f"<table:table-row>{''.join(map(cell.format, texts))}</table:table-row>"

    rows = "".join(row(*each) for each in [("id", "question", "answer"), *TASKS])
    table = f'<table:table table:name="Tasks">{rows}</table:table>'
    with zipfile.ZipFile(tmp_path / "tasks.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:spreadsheet>{table}</office:spreadsheet>")
    assert read(tmp_path / "tasks.ods") == TASKS


texts = st.text(alphabet='ab 北é,;\t|"\n=', min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.tuples(texts, texts), min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_any_text_survives_any_separator(pairs, separator):
    rows = [(str(number), *pair) for number, pair in enumerate(pairs)]
    content = io.StringIO()
    csv.writer(content, delimiter=separator).writerows([("id", "question", "answer"), *rows])
    with tempfile.TemporaryDirectory() as folder:
        assert read(saved(Path(folder), content.getvalue())) == rows


@given(st.integers(-(10**14), 10**14))
def test_whole_numbers_never_gain_a_point(number):
    assert cell_text(float(number)) == str(number)


@given(st.integers(0, 10**8), st.sampled_from([",.", ".,", " ,", "'."]), st.booleans())
def test_seconds_in_any_locale(hundredths, marks, grouped):
    text = f"{hundredths / 100:{',' * grouped}.2f}".translate(str.maketrans(",.", marks))
    assert cells.parse_seconds(text, cells.decimal_mark([text])) == hundredths / 100


def test_an_ambiguous_number_is_settled_by_its_column_or_refused():
    assert cells.parse_seconds("1,234", cells.decimal_mark(["1,234", "12.5"])) == 1234
    assert cells.parse_seconds("1.234", cells.decimal_mark(["1.234", "12,5"])) == 1234
    assert cells.parse_seconds("0:39:05", None) == 2345
    for text in ("1,234", "-5", "inf", "39 min", "39:05"):
        with pytest.raises(ValueError, match="time_s is"):
            cells.parse_seconds(text, cells.decimal_mark([text]))


@given(st.text(max_size=12) | st.text("0123456789.,:e- s", max_size=12))
def test_cells_are_read_or_refused(text):
    for parse, fits in (
        (
            lambda cell: cells.parse_yes_or_no(cell, "correct"),
            lambda value: isinstance(value, bool),
        ),
        (cells.parse_difficulty, lambda value: value in range(1, 6)),
        (
            lambda cell: cells.parse_seconds(cell, cells.decimal_mark([cell])),
            lambda s: 0 <= s < 1e19,
        ),
    ):
        try:
            value = parse(text)
        except ValueError as error:
            value = error
        assert (
            repr(text) in str(value)
            if isinstance(value, ValueError)
            else value is None or fits(value)
        )
