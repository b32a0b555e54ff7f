"""Asking others for verdicts: the LLM judge, a second grader and an adjudicator."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from baseliner.grading import Source, wording
from baseliner.grading.answers import list_items
from baseliner.grading.sheets import Which, read_sheet, write_sheet
from baseliner.language import tr
from baseliner.phrases import count
from baseliner.progress import Progress
from baseliner.study import Study
from baseliner.ui.coordinator.forms import Entry, Sheet, ask_form, choose, pick_file, pick_new_file
from baseliner.ui.coordinator.office import Office


def ask_to_use_judge(office: Office, then: Callable[[], object]) -> None:
    def run(redo: bool) -> None:
        def job(progress: Progress) -> list[str]:
            from baseliner.grading.by_model import ask_judge

            return wording.judging_lines(ask_judge(office.study, progress, redo=redo))

        office.work(tr("Asking the judge"), job, tell)

    def tell(lines: list[str]) -> None:
        then()
        office.tell(tr("LLM judge"), lines)

    assert office.overview
    findings = office.overview.findings
    judge = findings.settings.judge
    if not (judge.url and judge.model):
        run(False)  # It says what is missing.
        return
    text = tr(
        "Undecided answers, with their questions and references, are sent to {model} at {url}."
    ).format(model=judge.model, url=judge.url)
    ways = {tr("Ask"): partial(run, False)}
    if any(each.source == Source.JUDGE for each in findings.verdicts.values()):
        text += " " + tr("To replace an earlier judge's verdicts, those answers are sent too.")
        ways = {tr("Replace an earlier judge's verdicts"): partial(run, True), **ways}
    choose(office.window, tr("Ask the LLM judge?"), text, ways)


def ask_to_write_sheet(office: Office, which: Which) -> None:
    def write(path: Path) -> None:
        def tell(n_items: int) -> None:
            text = tr("Wrote {answers} to {path}. Ask for 1 or 0 in the verdict column.")
            line = text.format(answers=count(n_items, tr("answer")), path=path)
            office.tell(tr("Second grader"), [line], path.parent)

        office.work(tr("Writing the sheet"), lambda _: write_sheet(office.study, path, which), tell)

    pick_new_file(office.window, tr("Second grader"), "answers.xlsx", write)


def ask_to_read_sheet(office: Office, then: Callable[[list[str]], object]) -> None:
    def read(path: Path, typed: dict[str, str], form: Sheet) -> None:
        def job(study: Study) -> list[str]:
            return wording.read_back_lines(read_sheet(study, path, typed["by"]))

        def done(lines: list[str]) -> None:
            form.accept()
            then(lines)

        office.change(job, done, form.show_problem)

    def ask_who(path: Path) -> None:
        text, entries = tr("Say who filled the sheet in."), {"by": Entry(tr("Name"))}
        ask_form(office.window, title, text, entries, tr("Read"), partial(read, path))

    title = tr("A filled sheet")
    pick_file(office.window, title, "", ask_who)


def show_agreement(office: Office) -> None:
    def lines(study: Study) -> list[str]:
        from baseliner.grading.agreement import agreement_of

        return wording.agreement_lines(agreement_of(list_items(study)))

    office.read(lines, partial(office.tell, tr("Agreement")))
