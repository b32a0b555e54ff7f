"""What a task sheet must hold."""

from pathlib import Path

from baseliner.errors import BaselinerError
from baseliner.language import tr
from baseliner.tables import (
    ROW_NUMBER,
    Column,
    Glimpse,
    MissingColumnError,
    ReadOptions,
    Table,
    clean_id,
    glimpse,
    id_key,
    read_table,
)
from baseliner.tasks.headerless import headerless, with_difficulty_named
from baseliner.tasks.sheet_values import settle, values_of

__all__ = [
    "COLUMNS",
    "ROW_NUMBER",
    "TASK_ID",
    "glimpse_task_sheet",
    "read_addresses",
    "read_task_sheet",
    "values_of",
]

TASK_ID = Column(
    "task_id",
    "question_id qid id item_id sample_id uid task_no "
    "任务编号 题目编号 题号 编号 序号 no number index # 问题编号 任务id 题目id 问题id",
    required=True,
)
COLUMNS = (
    TASK_ID,
    Column("question", "question_text prompt query problem 问题 题目 题干", required=True),
    Column(
        "reference",
        "reference_answer real_answer final_answer correct_answer gold_answer ground_truth "
        "answer gold target 参考答案 标准答案 正确答案 答案",
    ),
    Column("category", "domain topic label type 类别 分类 领域 类型"),
    Column("author", "creator annotator 作者 出题人"),
    Column("source_url", "video_url video_link url link 视频链接 视频地址 链接"),
    Column("video", "video_file video_path file_name file 视频文件 视频"),
    # Not "alternatives" or "备选答案", which may be the wrong options of a multiple choice.
    Column(
        "accepted",
        "accepted_answers acceptable_answers also_accepted also_accept reference_answers "
        "correct_answers gold_answers golden_answers answers answer_aliases aliases "
        "alternative_answers 可接受答案 可接受的答案 其他正确答案 等价答案 答案别名 别名",
        lenient=True,
    ),
    Column(
        "evidence",
        "evidence_links evidence_link evidence_urls evidence_url sources source_links "
        "reference_links reference_link reference_urls reference_url supporting_links "
        "wiki_links wiki_link wikipedia_links wikipedia_link 证据链接 证据 参考链接 参考资料",
        lenient=True,
        numbered=True,
    ),
    Column("video_id", "youtube_id clip_id 视频编号 视频id", lenient=True),
    Column(
        "reviewers",
        "reviewer reviewed_by checked_by verified_by 审核人 审核者 审核员 复核人 审题人",
        lenient=True,
        numbered=True,
    ),
    Column(
        "seen_by",
        "already_seen_by known_to 看过的人 已看过的人 知情人",
        lenient=True,
        numbered=True,
    ),
)


def read_task_sheet(path: Path, options: ReadOptions | None = None) -> Table:
    table = with_difficulty_named(_read(path, options or ReadOptions()))
    return _checked(table, needs_questions=True)


def glimpse_task_sheet(path: Path, options: ReadOptions | None = None) -> Glimpse:
    options = options or ReadOptions()
    seen = glimpse(path, COLUMNS, options)
    by_position = _by_position(path, seen, options)
    return glimpse(path, COLUMNS, by_position) if by_position else seen


def read_addresses(path: Path, options: ReadOptions | None) -> Table:
    """A task sheet, or one that has only ids and addresses."""
    try:
        table = read_table(path, COLUMNS, options)
    except BaselinerError:
        needed = {"task_id", "source_url"}
        columns = [each._replace(required=each.field in needed) for each in COLUMNS]
        table = read_table(path, columns, options)
    if not table.headers.keys() & {"source_url", "video"}:
        raise BaselinerError(
            tr("{path} has no column of addresses.").format(path=path),
            hint="Name it with --column source_url=HEADER.",
        )
    return _checked(table, needs_questions=False)


def _read(path: Path, options: ReadOptions) -> Table:
    try:
        return read_table(path, COLUMNS, options)
    except MissingColumnError as error:
        seen = glimpse(path, COLUMNS, options)
        if by_position := _by_position(path, seen, options):
            return read_table(path, COLUMNS, by_position)
        if "question" in seen.mapped and "task_id" not in seen.mapped:
            error.hint = (
                "Name the column with --column task_id=HEADER, or number the rows with "
                f'--column "task_id={ROW_NUMBER}" and keep their order from then on.'
            )
        raise


def _by_position(path: Path, seen: Glimpse, options: ReadOptions) -> ReadOptions | None:
    """Only where no header names the question, and the user has not said where things are."""
    has_question = "question" in seen.mapped or "question" in seen.rivals
    if has_question or options.header_row or "question" in options.columns:
        return None
    return headerless(path, options)


def _checked(table: Table, *, needs_questions: bool) -> Table:
    first_rows: dict[str, int] = {}
    for row in table.rows:
        with table.checking(row):
            settle(table, row)
        with table.checking(row):
            task_id = row.cells["task_id"] = clean_id(row.cells["task_id"], tr("task id"))
            first = first_rows.setdefault(id_key(task_id), row.number)
            if first != row.number:
                text = tr("task id {task_id} is also in {place}")
                raise ValueError(text.format(task_id=task_id, place=table.place(first)))
            if needs_questions and not row.cells["question"]:
                raise ValueError(tr("task {task_id} has no question").format(task_id=task_id))
    table.refuse_if_bad()
    return table
