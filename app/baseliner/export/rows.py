"""The rows of each table but the events."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import polars as pl
from sqlmodel import Session, col, select

from baseliner.analysis import Judged, ScoredTask
from baseliner.analysis.breakdowns import column_of
from baseliner.analysis.full import Analysis
from baseliner.analysis.listing import validation_rows
from baseliner.export.frames import frame_of, read_columns, schema_of
from baseliner.export.privacy import Privacy
from baseliner.grading.agreement import MAIN_GRADER, numbered
from baseliner.grading.verdicts import BY_PEOPLE, AnyAttempt, Source, mark_of
from baseliner.participants import all_participants
from baseliner.study.rows import fields_of, read_all
from baseliner.study.schema import Assignment, ModelAttempt, Participant, Verdict, ViewingGrant
from baseliner.validation.outcomes import review_of

TABLES = (
    "participants",
    "assignments",
    "attempts",
    "tasks",
    "visits",
    "queries",
    "verdicts",
    "model_attempts",
    "benchmark",
    "validation",
    "sources",
)
Row = dict[str, object]
_COUNTED_IN_TRAILS = ("n_queries", "n_pages", "n_sites", "n_failed_loads", "failed_s", "actions")
_ROLES: dict[str, str] = {Source.PERSON: MAIN_GRADER, Source.ADJUDICATOR: "adjudicator"}
_TIMED = (*BY_PEOPLE, Source.JUDGE, Source.COMPARED)


def _listed(values: list[str]) -> str | None:
    return json.dumps(values, ensure_ascii=False) if values else None


class Rows:
    def __init__(self, session: Session, analysis: Analysis, privacy: Privacy):
        self._session, self._analysis, self._privacy = session, analysis, privacy
        self._findings = analysis.findings
        self._by_bots = [each.attempt for each in self._findings.attempts if each.simulated]

    def frame(self, table: str) -> pl.DataFrame:
        if table in ("visits", "queries"):
            return self._privacy.applied(table, self._of_trails(table))
        makers: dict[str, Callable[[], Iterable[Row]]] = {
            "participants": self._participants,
            "assignments": self._assignments,
            "attempts": lambda: map(self._attempt, self._findings.attempts),
            "tasks": lambda: map(self._task, self._findings.tasks),
            "verdicts": self._verdicts,
            "model_attempts": self._model_attempts,
            "benchmark": self._benchmark,
            "validation": lambda: validation_rows(self._findings),
            "sources": self._sources,
        }
        frame = self._privacy.applied(table, frame_of(table, list(makers[table]())))
        if table == "benchmark":
            return frame.with_columns(self._task_columns(frame.columns))
        return frame

    def _participants(self) -> Iterator[Row]:
        n_counted = Counter(
            each.attempt.participant_id for each in self._findings.attempts if each.counted
        )
        hours = {each.participant_id: each.hours for each in self._analysis.times.by_participant}
        bots = {each.participant_id for each in self._by_bots}
        for each in all_participants(self._session):
            yield {
                "participant_id": each.participant_id,
                "withdrew": each.withdrew,
                "background": json.dumps(
                    {} if each.withdrew else each.background, ensure_ascii=False
                ),
                "dropped_out": each.dropped_out,
                "excluded": bool(each.why_excluded) and not each.withdrew,
                "validator": each.validator,
                "n_attempts": n_counted[each.participant_id],
                "hours": hours.get(each.participant_id),
                "simulated": each.participant_id in bots,
            }

    def _assignments(self) -> Iterator[Row]:
        grants = defaultdict(list)
        given = (
            select(ViewingGrant)
            .join(Assignment)
            .join(Participant)
            .where(~col(Participant.withdrew))
        )
        for grant in self._session.exec(given.order_by(col(ViewingGrant.grant_id))):
            grants[grant.assignment_id].append(grant.reason)
        tried = {each.attempt.assignment_id for each in self._findings.attempts}
        by_bots = {each.assignment_id for each in self._by_bots}
        live = {each.task.task_id for each in self._findings.tasks}
        for each in self._findings.assignments:
            if each.task_id not in live and each.assignment_id not in tried:
                continue
            yield fields_of(each) | {
                "reassigned": each.handed_over_us is not None,
                "viewings_granted": len(grants[each.assignment_id]),
                "why_granted": "; ".join(grants[each.assignment_id]),
                "simulated": each.assignment_id in by_bots,
            }

    def _attempt(self, judged: Judged) -> Row:
        attempt, assignment, why_not_counted, verdict = judged
        effort = self._analysis.efforts.get(attempt.attempt_id)
        return fields_of(attempt) | {
            "slot": assignment and assignment.slot,
            "counted": judged.counted,
            "why_not_counted": why_not_counted and why_not_counted.value,
            "correct": judged.correct,
            "verdict_source": verdict and verdict.source,
            "claims": " ".join(sorted({claim for claim, _ in attempt.claims})),
            "started_at": attempt.started_us,
            "simulated": judged.simulated,
            **{name: effort and getattr(effort, name) for name in _COUNTED_IN_TRAILS},
            "evidence_reached": self._analysis.evidence_reached.get(attempt.attempt_id),
        }

    def _task(self, scored: ScoredTask) -> Row:
        task, tally, tier, simulated = scored
        return {
            **fields_of(task),
            **tally._asdict(),
            "score": None if tally.score is None else float(tally.score),
            "tier": tier,
            "why_no_tier": tally.why_incomplete,
            "simulated": simulated,
            "p_same_tier": self._analysis.tier_chances.get(task.task_id),
            "n_evidence_links": len(task.evidence),
        }

    def _benchmark(self) -> Iterator[Row]:
        for scored in self._findings.tasks:
            row = self._task(scored)
            lists = {name: _listed(getattr(scored.task, name)) for name in ("accepted", "evidence")}
            yield row | lists | {"difficulty": row["tier"], "human_score": row["score"]}

    def _task_columns(self, taken: list[str]) -> Iterator[pl.Series]:
        tasks = [each.task for each in self._findings.tasks]
        for name in dict.fromkeys(self._findings.settings.export.task_columns if tasks else ()):
            values = column_of(tasks, name)
            # A header is a cell too, and must not start a formula.
            header = name if name[0].isalnum() and name not in taken else f"sheet_{name}"
            yield pl.Series(header, [values.get(each.task_id) for each in tasks], pl.String)

    @cached_property
    def _by_models(self) -> list[ModelAttempt]:
        places = {each.task.task_id: each.task.position for each in self._findings.vetted}
        return sorted(
            read_all(self._session, ModelAttempt),
            key=lambda each: (each.model, places[each.task_id], each.epoch),
        )

    def _model_attempts(self) -> Iterator[Row]:
        for each in self._by_models:
            verdict = self._findings.verdicts.get(each.attempt_id)
            yield fields_of(each) | {
                "correct": mark_of(each.outcome, verdict),
                "verdict_source": verdict and verdict.source,
            }

    def _verdicts(self) -> Iterator[Row]:
        history = defaultdict(list)
        for each in read_all(self._session, Verdict):
            history[each.attempt_id].append(each)
        ever = {it.grader for own in history.values() for it in own if it.source == Source.SECOND}
        # Those whose verdicts have all fallen come last, so that numbers match the agreement's.
        seconds = numbered([*self._analysis.second_graders, *sorted(ever)])
        attempts: list[AnyAttempt] = [
            *(each.attempt for each in self._findings.attempts),
            *self._by_models,
        ]
        by_bots = {each.attempt_id for each in self._by_bots}
        for attempt_id in (each.attempt_id for each in attempts):
            for number, each in enumerate(history[attempt_id], start=1):
                is_second, is_timed = each.source == Source.SECOND, each.source in _TIMED
                grader = seconds[each.grader] if is_second else _ROLES.get(each.source, each.grader)
                yield fields_of(each) | {
                    "number": number,
                    "grader": grader,
                    "simulated": attempt_id in by_bots,
                    "stands": self._findings.verdicts.get(attempt_id) == each,
                    "given_at": each.created_us if is_timed else None,
                }

    def _sources(self) -> Iterator[Row]:
        for attempt in (each.attempt for each in self._findings.attempts):
            for number, source in enumerate(review_of(attempt).get("sources", ()), start=1):
                yield (
                    fields_of(attempt)
                    | source
                    | {"number": number, "copied_at": source["copied_us"]}
                )

    def _of_trails(self, table: str) -> pl.DataFrame:
        schema = schema_of(table)
        of_attempt = ["participant_id", "task_id", "simulated", "attempt_id"]
        stored = pl.Schema(
            {name: kind for name, kind in schema.items() if name not in of_attempt[:-1]}
        )
        attempts = pl.DataFrame(
            [
                (
                    each.attempt.participant_id,
                    each.attempt.task_id,
                    each.simulated,
                    each.attempt.attempt_id,
                )
                for each in self._findings.attempts
            ],
            {name: schema[name] for name in of_attempt},
            orient="row",
        )
        found = read_columns(self._session, stored, table).sort("number", maintain_order=True)
        return attempts.join(found, on="attempt_id", maintain_order="left_right").select(
            schema.names()
        )
