"""What describes a dataset: its Frictionless package, its provenance and its card."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from baseliner import __version__
from baseliner.analysis.full import Analysis, plain
from baseliner.export.frames import described
from baseliner.grading.judge import INSTRUCTIONS
from baseliner.phrases import count, percent

PACKAGE, PROVENANCE, CARD = "datapackage.json", "provenance.json", "dataset-card.md"


def package_of(
    analysis: Analysis, columns: Mapping[str, list[str]], folder: Path, checksums: Mapping[str, str]
) -> dict[str, Any]:
    """`columns` has those of each table as written."""
    resources = []
    for table, names in columns.items():
        schema, path = described(table), f"{table}.csv"
        added = [
            {"name": name, "type": "string", "description": "From the task sheet."}
            for name in names[len(schema["fields"]) :]
        ]
        resources.append(
            {
                "name": table,
                "path": path,
                "profile": "tabular-data-resource",
                "description": schema["description"],
                "format": "csv",
                "mediatype": "text/csv",
                "encoding": "utf-8-sig",
                "dialect": {"delimiter": ",", "doubleQuote": True, "skipInitialSpace": False},
                "bytes": (folder / path).stat().st_size,
                "hash": f"sha256:{checksums[path]}",
                "schema": schema | {"fields": schema["fields"] + added},
            }
        )
    title = analysis.facts.title + " (simulated)" * bool(analysis.findings.n_simulated)
    return {
        "profile": "tabular-data-package",
        "name": "human-baseline",
        "title": title,
        "resources": resources,
    }


def provenance_of(
    analysis: Analysis, study_id: str, checksums: Mapping[str, str]
) -> dict[str, Any]:
    facts = analysis.facts
    return {
        "app_version": __version__,
        "study_id": study_id,
        "simulated": bool(analysis.findings.n_simulated),
        "design": analysis.findings.settings.design.model_dump(),
        "protocols": plain(facts.protocols),
        "assignment_seeds": facts.seeds,
        "grading_rules": facts.rule_versions,
        "judge_models": facts.judge_models,
        "judge_instructions": INSTRUCTIONS if facts.judge_models else None,
        "sha256": dict(checksums),
    }


def card_of(analysis: Analysis, tables: list[str], *, public: bool) -> str:
    """With the front matter that data set hubs read."""
    findings, facts, summary = analysis.findings, analysis.facts, analysis.findings.summary
    configs = "".join(f"- config_name: {each}\n  data_files: {each}.parquet\n" for each in tables)
    figure = "There is no final baseline: attempts or verdicts are missing."
    if analysis.baseline:
        value, low, high, *_ = analysis.baseline.accuracy
        interval = (
            ""
            if low is None or high is None
            else f" (95% interval {percent(low)} to {percent(high)})"
        )
        tasks = count(summary.n_complete_tasks, "complete task")
        figure = f"The human baseline is {percent(value)}{interval}, over {tasks}."
    left_out = (
        "References, answers, evidence links, addresses, titles, queries, notes and other words "
        "are left out, and sites are replaced by codes, so that it gives no answer away."
        if public
        else "It holds the references, and answers, notes and addresses that give them away. "
        "People's own words may identify them, so read them before you publish."
    )
    return "\n\n".join(
        [
            f"---\ntags:\n- human-baseline\nconfigs:\n{configs}---",
            f"# {_inert(facts.title)}",
            *["**SIMULATED: bots made attempts in this data, so it says nothing about people.**"]
            * bool(findings.n_simulated),
            f"{count(summary.n_attempts, 'counted attempt')} by "
            f"{count(facts.n_participants, 'participant')} at "
            f"{count(summary.n_tasks, 'task')}, with {facts.attempts_per_task} different people "
            f"for each task. {figure}",
            "| Tier | Tasks |\n|---|---|\n"
            + "\n".join(f"| {_inert(each.name)} | {each.n_tasks} |" for each in analysis.tiers),
            "## Files",
            "| Table | Content |\n|---|---|\n"
            + "\n".join(f"| `{each}` | {described(each)['description']} |" for each in tables),
            f"Each table comes as CSV and as Parquet, which keeps every text exactly. `{PACKAGE}` "
            f"describes the columns, `summary.json` and `analysis.json` hold the figures, and "
            f"`{PROVENANCE}` has versions, seeds and checksums.",
            "## Privacy",
            "Participants appear under pseudonyms. There are no names, contacts or screenshots, "
            f"and addresses are stripped of credentials and tokens. {left_out}",
            "## Limits",
            "A tier rests on few attempts; `p_same_tier` in `tasks` says how firm it is. Accuracy "
            "within a tier follows from how tiers are defined. Participants worked on their own "
            "computers, so help from outside cannot be ruled out.",
            "## For the authors to add",
            "The licence, how participants were recruited and paid, ethical review, and a "
            "citation.",
            f"Written by Baseliner {__version__}.\n",
        ]
    )


def _inert(text: str) -> str:
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))
