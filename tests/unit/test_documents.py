import base64
import csv
import gzip
import io
import json
import operator
import os
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import CancelledError
from decimal import Decimal
from functools import partial, reduce
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from baseliner.documents import Page, Recording, archive, conversion, open_document, pages, storing
from baseliner.documents.arranging import Arrangement, Filter, Order, arrange
from baseliner.documents.delimited import rows_of
from baseliner.documents.isolation import run_apart
from baseliner.documents.markup import html_sheets
from baseliner.documents.names import safe_name
from baseliner.documents.numbers import number_text, parse_number
from baseliner.documents.selection import Block, Selection, as_text, summarise
from baseliner.documents.sheet import MAX_SHOWN_CHARACTERS, SheetReader
from baseliner.errors import BaselinerError
from baseliner.progress import unreported
from baseliner.tables import grids

CHINESE = "地区,说明\n北京市,全国的政治中心和文化中心\n上海市,国际经济与金融贸易中心\n"
JAPANESE = "都道府県,説明\n東京都,日本の首都であり人口が最も多い\n大阪府,西日本の中心です\n"
PLAIN = {1: ["name", "n"], 2: ["a", "1"], 3: ["b", "2"]}


@pytest.fixture(scope="module")
def new_folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("documents")
    return lambda: Path(tempfile.mkdtemp(dir=root))


@pytest.fixture(scope="module")
def opened(new_folder):
    def convert(name, content):
        path = new_folder() / name
        content = content.encode() if isinstance(content, str) else content
        path.write_bytes(content)
        document = conversion.convert(path, new_folder(), unreported)
        assert path.read_bytes() == content
        return document

    return convert


@pytest.fixture(scope="module")
def sheet_of(new_folder):
    def store(rows):
        sheets = iter([("s", map(list, rows))])
        return storing.store_workbook(Path("t"), sheets, new_folder()).sheets[0]

    return store


def rows_in(sheet):
    with SheetReader(sheet) as reader:
        return {number: reader.row(index) for index, number in enumerate(sheet.numbers)}


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as file:
        for name, data in members.items():
            file.writestr(name, data)
    return content.getvalue()


def whole(sheet):
    rows = sheet.below(sheet.header)
    return Selection(sheet, rows, (Block(range(len(rows)), range(sheet.width)),))


@pytest.mark.parametrize(
    ("text", "encoding"), [(CHINESE, "gbk"), (CHINESE, "utf-16"), (JAPANESE, "shift_jis")]
)
def test_encodings(opened, text, encoding):
    [sheet] = opened("a.csv", text.encode(encoding)).sheets
    assert list(rows_in(sheet).values()) == [line.split(",") for line in text.splitlines()]
    assert opened("a.srt", text.encode(encoding)).path.read_bytes() == text.encode("utf-8-sig")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("export", "name,n\r\na,1\r\nb,2"),
        ("data.xls", "name\tn\na\t1\nb\t2\n"),
        ("data.txt", "name|n\na|1\nb|2\n"),
        ("data.csv", "sep=:\nname:n\na:1\nb:2\n"),
        ("data.csv.gz", gzip.compress(b"name;n\na;1\nb;2\n", mtime=0)),
        ("data.xls", "<table><tr><th>name<th>n<tr><td>a<td><b>1</b><tr><td>b<td>&#50;</table>"),
    ],
)
def test_a_table_is_told_by_its_content(opened, name, content):
    [sheet] = opened(name, content).sheets
    assert (rows_in(sheet), sheet.header) == (PLAIN, 1)


@pytest.mark.parametrize("start", ["BMI", "ID3", "<TICKER>", "[id]", "GIF"])
def test_a_header_is_not_taken_for_another_format(opened, start):
    assert rows_in(opened("a.csv", f"{start},x\n1,2\n").sheets[0])[1] == [start, "x"]


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ('"Source","WDI",\n\n"Updated","2024",\n\nName,Code,1960,1961,\nA,a,,1,\nB,b,2,3,\n', 5),
        (",value\nx,1\ny,2\n", 1),
        ("a,b,c\nx,1,2,3,4,5,6,7\ny,1,2\n", 1),
        ("China,1400\nFrance,68\n", 0),
    ],
)
def test_the_header_is_found(opened, text, header):
    assert opened("a.csv", text).sheets[0].header == header


CELLS = st.text('ab中 ,;\t|"\n', max_size=6).map(str.strip)
ROWS = st.lists(st.lists(CELLS, min_size=1, max_size=4), min_size=1, max_size=6)


@given(ROWS, st.sampled_from(",;\t|"))
def test_what_was_written_is_read(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    assert list(rows_of(text.getvalue(), separator)) == rows


@given(st.text('ab,"\n ', max_size=40))
def test_no_quoting_loses_or_reorders_text(text):
    read = "".join(cell for row in rows_of(text, ",") for cell in row)
    assert list(filter(str.isalpha, read)) == list(filter(str.isalpha, text))


def test_stray_quotes_stay_in_their_cells():
    text = '1,"open,x\n2,5 in,x\n3,"two\nlines",x\n4,"Go" West,"x"\n5,"say "hi", ok",x\n'
    cells = ['"open', "5 in", "two\nlines", '"Go" West', 'say "hi", ok']
    assert list(rows_of(text, ",")) == [[str(n), cell, "x"] for n, cell in enumerate(cells, 1)]


def test_huge_cells_and_control_characters_keep_their_columns(opened, sheet_of):
    huge = "word " * 40_000 + "end"
    [sheet] = opened("a.csv", f"a,b\n{huge},z\n").sheets
    assert rows_in(sheet)[2] == [huge, "z"]
    with SheetReader(sheet) as reader:
        assert reader.row(1, whole=False) == [huge[:MAX_SHOWN_CHARACTERS] + "…", "z"]
    assert rows_in(sheet_of([["\x1da\x1fb", "c\x1e"]])) == {1: ["␝a␟b", "c␞"]}


@pytest.mark.parametrize(("limit", "share"), [(conversion.MAX_FORMATTED_BYTES, "52%"), (0, "0.52")])
def test_workbooks_keep_places_and_errors(opened, monkeypatch, limit, share):
    monkeypatch.setattr(conversion, "MAX_FORMATTED_BYTES", limit)
    book, content = openpyxl.Workbook(), io.BytesIO()
    data = book.create_sheet("数据")
    data["B3"], data["C3"], data["D3"] = 35.0, "#N/A", 0.52
    data["D3"].number_format = "0%"
    book.save(content)
    sheets = {sheet.name: rows_in(sheet) for sheet in opened("export", content.getvalue()).sheets}
    assert sheets == {"Sheet": {}, "数据": {3: ["", "35", "#N/A", share]}}


def test_open_document_spreadsheets(opened):
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    content = (
        f'<office:document-content xmlns:office="{urn}:office:1.0" xmlns:table="{urn}:table:1.0">'
        '<office:body><office:spreadsheet><table:table table:name="S"><table:table-row>'
        '<table:table-cell office:value-type="float" office:value="1.5"/></table:table-row>'
        "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": content,
    }
    assert rows_in(opened("export", zipped(parts)).sheets[0]) == {1: ["1.5"]}


def test_merged_and_skipped_cells_keep_later_ones_in_place(opened):
    html = "<table><tr><td rowspan=2>a<td colspan=2>b<td>c<tr><td>12<sup>3</sup><td>e<br>f</table>"
    assert list(html_sheets(html)[0][1]) == [["a", "b", "", "c"], ["", "12^3", "e f"]]
    urn = "urn:schemas-microsoft-com:office:spreadsheet"
    xml = (
        f'<?xml version="1.0"?><Workbook xmlns="{urn}" xmlns:s="{urn}"><Worksheet s:Name="S">'
        '<Table><Row s:Index="3"><Cell s:Index="2" s:MergeAcross="1"><Data>a</Data></Cell>'
        "<Cell><Data>b</Data></Cell></Row></Table></Worksheet></Workbook>"
    )
    assert rows_in(opened("a.xls", xml).sheets[0]) == {3: ["", "a", "", "b"]}


@given(st.decimals(-(10**20), 10**20, places=3), st.booleans(), st.sampled_from([",f", "f"]))
def test_numbers_are_exact(number, comma, style):
    text = format(number, style).translate(str.maketrans(",.", ".,") if comma else {})
    assert parse_number(text, comma) == number == Decimal(number_text(number))


def test_what_is_a_number():
    numbers = {"52%": 52, "$1,200": 1200, "−3": -3, "(5)": -5, "5-": -5, "1e3": 1000, "１２": 12}
    assert {text: parse_number(text, False) for text in numbers} == numbers
    others = ["", ".", "-", "()", "nan", "inf", "1_0", "10²", "1,5", "1.2.3", "2020-01", "(-5)"]
    assert [text for text in others if parse_number(text, False) is not None] == []


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("a;b\nx;1,5\ny;1.000\n", "1001.5"),
        ("a;b\nx;1,500\ny;2,250\n", "3.75"),
        ("a;b\nx;1.5\ny;1.000\n", "2.5"),
        ('a,b\nx,"1,500"\ny,"2,250"\n', "3750"),
    ],
)
def test_the_decimal_mark_comes_from_the_file(opened, text, total):
    summary = summarise(whole(opened("a.csv", text).sheets[0]), unreported)
    assert summary.figures.total == Decimal(total)


VALUES = st.lists(st.integers(-200, 200) | st.sampled_from(["", "x", "y"]), min_size=1, max_size=12)


@given(VALUES, st.booleans(), st.integers(-200, 200))
def test_sorting_filtering_and_figures_agree_with_python(sheet_of, values, descending, bound):
    sheet = sheet_of([["k", str(value)] for value in values])
    numbers = [value for value in values if isinstance(value, int)]
    texts = [value for value in values if value in ("x", "y")]

    def shown(**wanted):
        return [values[row] for row in arrange(sheet, Arrangement(0, **wanted), unreported)]

    ordered = sorted(numbers, reverse=descending) + sorted(texts, reverse=descending)
    assert shown(order=Order(1, descending)) == ordered + [""] * values.count("")
    assert shown(filters=(Filter(f">= {bound}"),)) == [n for n in numbers if n >= bound]
    column = Block(range(len(values)), range(1, 2))
    summary = summarise(Selection(sheet, sheet.below(0), (column, column)), unreported)
    assert summary[:2] == (len(ordered), len(numbers))
    if numbers:
        mean = pytest.approx(Decimal(sum(numbers)) / len(numbers))
        assert summary.figures == (sum(numbers), mean, min(numbers), max(numbers))


@pytest.mark.parametrize(
    ("filters", "rows"),
    [
        ([("CHINA", None)], [1, 2]),
        ([("＝china", 0)], [1]),
        ([("!=China", 0)], [2, 3]),
        ([("china", 0), (">100", 1)], [2]),
        ([("=9.0", 1)], [1]),
        ([("=", 1)], [3]),
        ([(">", 1)], [1, 2, 3]),
        ([(">2024/9/30", 2)], [2]),
        ([("china9", None)], []),
    ],
)
def test_filters(sheet_of, filters, rows):
    sheet = sheet_of(
        [["name", "n"], ["China", "9", "2024/9/1"], ["Indochina", "1,000", "2024/10/1"], ["Peru"]]
    )
    wanted = Arrangement(1, tuple(Filter(*each) for each in filters))
    assert list(arrange(sheet, wanted, unreported)) == rows


def test_copied_text_keeps_its_shape_and_its_bound(sheet_of):
    sheet = sheet_of([["a", "b"], ['x"\ny', "1"], ["z", "2"]])
    assert as_text(whole(sheet), 100) == '"x""\ny"\t1\nz\t2'
    assert len(as_text(whole(sheet), 5)) == 6
    corner, last = Block(range(1), range(1)), Block(range(1, 2), range(1, 2))
    assert as_text(whole(sheet)._replace(blocks=(corner,)), 100) == 'x"\ny'
    assert as_text(whole(sheet)._replace(blocks=(last, corner)), 100).endswith("\t\n\t2")


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('a中"\\,:[{\n', max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=8,
)


@given(JSON)
def test_json_is_indented_as_the_standard_library_would(value):
    expected = json.dumps([value], indent=2, ensure_ascii=False) + "\n"
    assert pages.indented_if_json(json.dumps([value])) == expected


@pytest.mark.parametrize(
    ("name", "text", "shown"),
    [
        ("a.csv", '{"a":1.10,"a":"\\u4e2d\\ud800"}', '{\n  "a": 1.10,\n  "a": "中\\ud800"\n}\n'),
        ("export", "[1E5,2]\n[3,4]\n", "[\n  1E5,\n  2\n]\n[\n  3,\n  4\n]\n"),
        ("cut.json", '{"a": [1,', None),
        ("a.html", "<table><tr><td>1<script>alert(1)</script>", None),
        ("login.csv", "<html><body>Please sign in</body></html>", None),
        ("poem.txt", "Tyger Tyger, burning bright\nIn the forests, of the night\n", None),
    ],
)
def test_text_becomes_a_plain_copy(opened, name, text, shown):
    page = opened(name, text)
    assert (page.path.suffix, page.path.read_bytes()) == (
        ".txt",
        (shown or text).encode("utf-8-sig"),
    )


def picture_at(path):
    """On Windows, OpenCV opens only paths in the system's code page."""
    return cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)


def test_pictures_and_recordings(opened, clip):
    picture = np.arange(48, dtype=np.uint8).reshape(4, 4, 3)
    for suffix in (".png", ".jpg", ".webp", ".bmp"):
        assert opened("a.html", cv2.imencode(suffix, picture)[1].tobytes()).path.suffix == suffix
    scan = opened("scan", cv2.imencodemulti(".tiff", [picture, picture[::-1]])[1].tobytes())
    assert scan.path.suffix == ".png"
    assert np.array_equal(picture_at(scan.path), np.vstack([picture, picture[::-1]]))
    heights = cv2.imencode(".tiff", np.array([[-0.5, 0.5]], np.float32))[1].tobytes()
    assert picture_at(opened("map.tif", heights).path)[0, :, 0].tolist() == [0, 255]
    assert opened("report", b"%PDF-1.7\n").path.suffix == ".pdf"
    assert isinstance(opened("watch", clip.read_bytes()), Recording)


def test_a_drawing_is_shown_only_as_an_image(opened):
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" onload="go()"><script>go()</script></svg>'
    wrapper = ElementTree.parse(opened("a.svg", svg).path).getroot()
    [image] = wrapper
    assert not wrapper.attrib
    assert image.tag.endswith("}image")
    assert base64.b64decode(image.get("href").partition(",")[2]) == svg


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b",,\n,,\n", "no cells"),
        (bytes(range(256)), "not a kind of file"),
        (zipped({"word/document.xml": ""}), "not a kind of file"),
        (zipped({"a": "text"})[:40], "damaged"),
        (zipped({"xl/workbook.xml": "<"}), "cannot be read as a workbook"),
        (gzip.compress(b"a,b\n" * 100)[:20], "damaged"),
        (gzip.compress(b"a" * 20_000), "unpacks to more than"),
        (b"II*\0broken", "damaged"),
        (b"a" * 20_000, "over the limit"),
        (b"a\n" * 101, "100 lines"),
        (b"a," * 101, "100 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_file_and_the_cause(opened, monkeypatch, content, cause):
    monkeypatch.setattr(grids, "MAX_FILE_BYTES", 10_000)
    monkeypatch.setattr(conversion, "MAX_ROWS", 100)
    monkeypatch.setattr(storing, "MAX_COLUMNS", 100)
    with pytest.raises(BaselinerError, match=rf"^data\.csv .*{cause}") as refusal:
        opened("data.csv", content)
    assert os.sep not in str(refusal.value)


def test_members_are_named_in_their_own_encoding_and_stay_in_the_folder(opened):
    name = "国内生产总值年度数据.csv".encode("gbk")
    members = {"x" * len(name): "1", "../../up.csv": "2", "folder/": "", "__MACOSX/._a": ""}
    bundle = opened("export", zipped(members).replace(b"x" * len(name), name))
    assert [member.name for member in bundle.members] == [name.decode("gbk"), "../../up.csv"]
    path = bundle.extract(bundle.members[1], unreported)
    assert (path.parent.parent, path.name, path.read_text()) == (bundle.folder, "up.csv", "2")


@given(st.lists(st.sampled_from(["..", "/", "\\", "C:", "nul", "a", ".", " ", "\0"])).map("".join))
def test_any_member_name_becomes_a_plain_file_name(name):
    safe = safe_name(name)
    assert safe.strip(". ") == safe != ""
    assert not set(safe) & set("/\\:\0")
    assert safe.partition(".")[0].strip() != "nul"


def test_bad_members_are_refused_and_leave_nothing(opened):
    bundle = opened("a.zip", zipped({"a.csv": "right"}).replace(b"right", b"wrong"))
    [member] = bundle.members
    with pytest.raises(BaselinerError, match=r"^a\.csv is damaged"):
        bundle.extract(member, unreported)
    with pytest.raises(BaselinerError, match="limit of 1 GB"):
        bundle.extract(member._replace(size=archive.MAX_MEMBER_BYTES + 1), unreported)
    assert [path.name for path in bundle.folder.rglob("*") if path.is_file()] == []


def test_opening_in_a_child_process(tmp_path):
    path, scratch = tmp_path / "说明.txt", tmp_path / "scratch"
    with pytest.raises(BaselinerError, match=r"^说明\.txt cannot be opened"):
        open_document(path, scratch, unreported)
    assert not any(scratch.iterdir())
    path.write_bytes(b"hello")
    page = open_document(path, scratch, unreported)
    assert isinstance(page, Page)
    assert page.path.is_relative_to(scratch)


def test_a_dead_child_is_reported():
    with pytest.raises(BaselinerError, match=r"^a\.xls is damaged"):
        run_apart(sys.exit, "a.xls", unreported)


def test_cancelling_ends_a_job_that_never_reports():
    calls = iter(range(30))

    def progress(done, total):
        if next(calls, None) is None:
            raise CancelledError

    with pytest.raises(CancelledError):
        run_apart(partial(reduce, operator.is_, range(10**15)), "a", progress)


def test_importing_is_light():
    code = "import sys, baseliner.documents; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"chardet", "cv2", "numpy", "openpyxl", "python_calamine"} & set(loaded)
