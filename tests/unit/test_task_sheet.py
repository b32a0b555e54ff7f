"""Lists, links, row numbers, files with no header, and the preview."""

import csv
import io
import json

import openpyxl
import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from baseliner.errors import BaselinerError
from baseliner.tables import ROW_NUMBER, ReadOptions, parse_list
from baseliner.tables.cells import list_items, tidy
from baseliner.tasks.sheet import COLUMNS, glimpse_task_sheet, read_task_sheet, values_of
from support.studies import outside_data

VIDEODR = '1,"Which city, exactly?",Paris,Travel,Low\n2,这是哪一年？,1925,历史,Mid\n'


@pytest.fixture
def save(tmp_path):
    def saved(content, name="tasks.csv"):
        if isinstance(content, dict):
            book = openpyxl.Workbook()
            book.remove(book.active)
            for title, rows in content.items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            book.save(tmp_path / "tasks.xlsx")
            return tmp_path / "tasks.xlsx"
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return saved


def one_row(save, cells):
    content = io.StringIO()
    csv.writer(content).writerows([["id", "question", *cells], ["1", "Q?", *cells.values()]])
    [row] = read_task_sheet(save(content.getvalue())).rows
    return row


def tasks(path, **options):
    rows = read_task_sheet(path, ReadOptions(**options)).rows
    return {row.cells["task_id"]: values_of(row) for row in rows}


@pytest.mark.parametrize(
    ("cells", "reference", "accepted"),
    [
        ({"answer": "Paris, Texas; USA | Earth"}, "Paris, Texas; USA | Earth", None),
        ({"answer": "[1, 2]"}, "[1, 2]", None),
        ({"answer": "N/A"}, "N/A", None),
        ({"answer": ""}, None, None),
        ({"answers": '["a, b", "c"]'}, "a, b", ["c"]),
        ({"answers": "['it\\'s', \"O'Hara\", 1.10, None]"}, "it's", ["O'Hara", "1.10"]),
        ({"answers": "['New York' 'NYC'\n 'NY']"}, "New York", ["NYC", "NY"]),
        ({"answers": "[1,000]"}, "[1,000]", None),
        ({"answer": "a", "aliases": "b | a\nc|b|"}, "a", ["b", "c"]),
        ({"answer": "a", "Accepted answers": "1969; Apollo, 11"}, "a", ["1969; Apollo, 11"]),
        ({"答案": "北京", "可接受答案": "北平｜京城"}, "北京", ["北平", "京城"]),
        ({"answer": "", "aliases": "b|c"}, "b", ["c"]),
        ({"answer": "a", "aliases": "N/A"}, "a", None),
        ({"answer": "a", "aliases": "#N/A"}, "a", None),
        ({"answer": "a", "aliases": "[]"}, "a", None),
        ({"answer": "a", "alternatives": "b|c"}, "a", None),
        ({"answer": "a", "answers": "b", "Answers": "c"}, "a", None),
    ],
)
def test_references_and_accepted_answers(save, cells, reference, accepted):
    values = values_of(one_row(save, cells))
    assert (values.get("reference"), values.get("accepted")) == (reference, accepted)


@pytest.mark.parametrize("cell", ["{'text': ['a'], 'start': [3]}", '[["a"], ["b"]]', "['a', 'b"])
def test_answers_that_are_no_flat_list_are_kept_but_not_accepted(save, cell):
    row = one_row(save, {"answers": cell})
    assert (values_of(row), row.extra) == ({"question": "Q?"}, {"answers": cell})


def test_evidence_is_gathered_in_order_and_notes_are_kept(save):
    links = [
        "https://a.org/Paris,_Texas",
        "https://web.archive.org/web/2020/https://b.org/",
        "https://c.org/King_Jr.",
        "https://d.org/Mercury_(planet)",
        "https://e.org/page",
    ]
    note = f"见（[this]({links[3]})"
    cells = {
        "evidence_1": f"{links[0]},{links[1]}；{links[2]}",
        "evidence_2": note,
        "Evidence links": repr([links[0], "e.org/page"]),
        "level": "https://f.org/",
    }
    row = one_row(save, cells)
    assert values_of(row)["evidence"] == links
    assert row.extra == {"evidence_2": note, "level": "https://f.org/"}


def test_numbered_columns_are_read_in_their_own_order(save):
    row = one_row(save, {f"evidence {n}": f"http://a.org/{n}" for n in (10, 2, 1)})
    assert values_of(row)["evidence"] == [f"http://a.org/{n}" for n in (1, 2, 10)]


def test_people_and_the_video(save):
    cells = {"作者": "Na", "Reviewer 1": "王芳、Nan", "Reviewer 2": "P7", "Seen by": "['Lee, A']"}
    assert values_of(one_row(save, cells | {"Video ID": "v1", "url": "", "label": "Art"})) == {
        "question": "Q?",
        "category": "Art",
        "author": "Na",
        "video_id": "v1",
        "reviewers": ["王芳", "Nan", "P7"],
        "seen_by": ["Lee, A"],
    }
    assert "video_id" not in values_of(one_row(save, {"video_id": "-"}))


@pytest.mark.parametrize("text", ["1, 2;A b", "1，2、A b；1", "1\r\n2\nA b", "[1, 2, A b]"])
def test_lists_of_ids(text):
    assert parse_list(text) == ["1", "2", "A b"]


@seed(1)
@given(st.lists(st.text().map(tidy).map(tidy).filter(bool)))
def test_any_list_survives_json_and_python(items):
    for text in (json.dumps(items), json.dumps(items, ensure_ascii=False), repr(items)):
        assert list_items(text) == items


@seed(2)
@given(st.lists(st.from_regex(r"P[0-9 王.]*[0-9]", fullmatch=True), unique=True), st.data())
def test_any_ids_survive_any_separator(ids, data):
    assert parse_list(data.draw(st.sampled_from([", ", ";", "，", "、", "\n"])).join(ids)) == ids


def test_rows_are_numbered_only_on_request(save):
    path = save("Title\nquestion,row\nA?,x\n\nB?,y\n")
    with pytest.raises(BaselinerError, match="no column for 'task_id'") as refusal:
        tasks(path)
    assert ROW_NUMBER in refusal.value.hint
    assert "--" not in str(refusal.value)
    numbered = tasks(path, columns={"task_id": ROW_NUMBER})
    assert numbered == {"1": {"question": "A?"}, "2": {"question": "B?"}}


def test_a_field_can_be_given_no_column(save):
    path = save("id,question,answer,evidence 1,evidence 2\n1,Q?,a,http://a.org,http://b.org\n")
    assert tasks(path, columns={"reference": "", "evidence": ""}) == {"1": {"question": "Q?"}}
    with pytest.raises(BaselinerError, match="no column for 'question'"):
        tasks(path, columns={"question": ""})


@pytest.mark.parametrize(
    "content",
    [
        VIDEODR,
        VIDEODR.encode("utf-8-sig"),
        "sep=,\n" + VIDEODR,
        "\n" + VIDEODR.replace(",Low", "").replace(",Mid", ""),
        "1;Which city, exactly?;Paris;Travel\n2;这是哪一年？;1925;历史\n",
    ],
)
def test_videodr_needs_no_header(save, content):
    assert tasks(save(content)) == {
        "1": {"question": "Which city, exactly?", "reference": "Paris", "category": "Travel"},
        "2": {"question": "这是哪一年？", "reference": "1925", "category": "历史"},
    }


@pytest.mark.parametrize(
    "content",
    [
        "Nr,Wie lautet die Frage?,Antwort\n1,Wo ist das?,Köln\n2,Wer ist das?,Ich\n",
        "Q1,What do you want to ask?,Q3\n1,Where is it?,Paris\n2,Who is it?,Me\n",
        "0,1,2\n1,Where is it?,Paris\n",
        "1,https://example.org/watch?v=a-very-long-name,Where?,Paris\n",
        "1,Travel,Where is it?,Paris\n",
        "1,Geography and travel in Europe,Name the city in which this video was recorded.,Paris\n",
    ],
)
def test_other_layouts_are_not_taken_for_videodr(save, content):
    with pytest.raises(BaselinerError, match="no column for"):
        tasks(save(content))


def test_videodrs_fifth_column_is_its_difficulty(save):
    table = read_task_sheet(save(VIDEODR))
    assert table.other_headers == ["difficulty"]
    assert [row.extra for row in table.rows] == [{"difficulty": "Low"}, {"difficulty": "Mid"}]


def test_a_short_first_question_is_no_header(save):
    assert list(tasks(save("1,Name the city,Paris\n2,Who built this bridge?,Me\n"))) == ["1", "2"]


def test_a_stray_comma_is_named_even_with_no_header(save):
    with pytest.raises(BaselinerError, match=r"row 1: it has 4 cells where other rows have 3"):
        tasks(save("1,Where is it? Say which, please,Paris\n2,Who is it?,Me\n3,When was it?,1925"))


def test_the_header_row_can_be_named(save):
    path = save("id,question\nnr,Frage\n7,Wo?\n")
    chosen = {"task_id": "nr", "question": "Frage"}
    assert tasks(path, header_row=2, columns=chosen) == {"7": {"question": "Wo?"}}
    by_place = {"task_id": "column 1", "question": "column 2"}
    assert list(tasks(path, header_row=0, columns=by_place)) == ["id", "nr", "7"]
    with pytest.raises(BaselinerError, match="no header"):
        tasks(path, header_row=9)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (VIDEODR, "tasks.csv"),
        (
            "标题\n编号;问题;答案;证据1;证据2\n1;故宫, 在哪里;北京;a.org/1;b.org/2".encode("gbk"),
            "t.csv",
        ),
        ("id,question,,x,x,x (2),answers,answers\n1,Q?,a,b,c,d,e,f\n", "tasks.csv"),
        ('{"old": [{"a": 1}], "new": [{"id": 1, "question": "Q?", "answer": [1, 2]}]}', "t.json"),
        ({"notes": [["Read me"]], "tasks": [["band"], ["id", "prompt", "x"], [1, "Q?", 2]]}, ""),
    ],
)
def test_a_glimpse_passed_back_gives_the_default_table(save, content, name):
    path = save(content, name)
    seen, table = glimpse_task_sheet(path), read_task_sheet(path)
    columns = {column.field: seen.mapped.get(column.field, "") for column in COLUMNS}
    options = ReadOptions(columns, seen.sheet, seen.encoding, seen.header_row)
    assert read_task_sheet(path, options) == table
    assert seen.mapped == table.headers
    assert len(set(seen.names)) == len(seen.names) == len(seen.rows[0])


def test_a_glimpse_shows_what_reading_would_refuse(save):
    seen = glimpse_task_sheet(save("Aufgaben\nNr;Frage\n" + "1;no\n" * 30))
    assert (seen.header_row, seen.names, seen.mapped) == (2, ["Nr", "Frage"], {})
    assert (seen.sheets, seen.rows) == ([], [["1", "no"]] * 20)

    seen = glimpse_task_sheet(save("id,question,answer,answer\n1,Q?,a,b\n"))
    assert (seen.rivals, "reference" in seen.mapped) == ({"reference": seen.names[2:]}, False)

    path = save({"old": [["id", "question"], [1, "a"]], "new": [["id", "question"], [1, "b"]]})
    assert glimpse_task_sheet(path).sheets == ["old", "new"]
    assert glimpse_task_sheet(path, ReadOptions(sheet="new")).rows == [["1", "b"]]


def test_frames_keeps_its_evidence():
    found = tasks(outside_data("tasks/frames_test_set.csv"))
    assert len(found) == 824
    assert all(task["evidence"] and "accepted" not in task for task in found.values())
    assert found["2"]["evidence"] == [
        "https://en.wikipedia.org/wiki/Punxsutawney_Phil",
        "https://en.wikipedia.org/wiki/United_States_Capitol",
    ]
