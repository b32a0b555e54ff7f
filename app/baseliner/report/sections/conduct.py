"""Who took part, under which rules, what counted and who judged it."""

from collections.abc import Iterator

from baseliner.analysis.full import Analysis
from baseliner.report import paragraph
from baseliner.report.blocks import Block, measures, table
from baseliner.report.words import NOT_COUNTED, NOTHING, capitalised, hundredths, number, share

_ORIGINS = {"journal": "recorded in Baseliner", "imported": "imported", "simulated": "made by bots"}


def grading(analysis: Analysis) -> Iterator[Block]:
    found = analysis.agreement
    if text := paragraph.grading(analysis):
        yield text
    yield from table(
        "agreement",
        "Agreement between graders on distinct answers, before adjudication. Kappa is not defined "
        "where verdicts never differ.",
        ["Graders", "Answers", "Alike", "Cohen's kappa"],
        (
            [
                f"{each.first} and {each.second}",
                number(each.n_items),
                share(each.share_alike),
                hundredths(each.cohen_kappa),
            ]
            for each in found.pairs
        ),
    )
    if found.n_items:
        yield from measures(
            "agreement-of-people",
            "Agreement among the people who graded.",
            {
                "Graders": number(found.n_people),
                "Answers that two or more judged": number(found.n_items),
                "Fleiss' kappa, on answers that all judged": hundredths(found.fleiss_kappa),
                "Krippendorff's alpha": hundredths(found.krippendorff_alpha),
            },
        )


def conduct(analysis: Analysis) -> Iterator[Block]:
    facts, summary = analysis.facts, analysis.findings.summary
    counts = {
        "Tasks": summary.n_tasks,
        "Complete tasks": summary.n_complete_tasks,
        "Tasks with a correct attempt, complete or not": summary.solved_by_any,
        "Participants enrolled": facts.n_enrolled,
        "Participants with a counted attempt": facts.n_participants,
        "Participants who dropped out": facts.n_dropped_out,
        "Participants excluded": facts.n_excluded,
        "Participants who withdrew": facts.n_withdrew,
        **{f"Counted attempts {_ORIGINS.get(name, name)}": n for name, n in facts.origins.items()},
        "Correct attempts": summary.n_correct,
        "Undecided answers": summary.n_undecided,
        "Slots handed to someone else": facts.n_handed_over,
        "Extra viewings granted": facts.n_viewings_granted,
        "Tasks changed after a counted attempt": facts.n_reworded_tasks,
        "References corrected": facts.n_corrected_references,
    }
    yield from measures(
        "study",
        "The study in numbers. A task is complete when each of its slots has a counted attempt "
        "with a verdict. Those who withdrew are left out of every other figure.",
        {name: number(n) for name, n in counts.items()},
    )
    yield from table(
        "not-counted",
        "Attempts that were kept but did not count. Whether one counts never depends on its "
        "verdict.",
        ["Reason", "Attempts"],
        (
            [NOT_COUNTED.get(name, name).capitalize(), number(n)]
            for name, n in facts.not_counted.items()
        ),
    )
    if text := paragraph.imported(analysis):
        yield text
    yield from table(
        "protocol",
        "The rules that counted attempts ran under, by version of the protocol.",
        ["Version", "Rules", "Block lists", "Attempts"],
        (
            [
                str(each.version),
                capitalised(paragraph.terms_of(each)),
                ", ".join(f"{name} {version}" for name, version in each.rule_versions.items())
                or NOTHING,
                number(each.n_attempts),
            ]
            for each in facts.protocols
        ),
        n_text=3,
    )
    yield from table(
        "questionnaire",
        "How many participants replied to each background question.",
        ["Question", "Replies"],
        ([name, number(n)] for name, n in facts.backgrounds.items()),
    )
