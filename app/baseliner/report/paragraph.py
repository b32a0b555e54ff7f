"""The methods paragraph. Each sentence rests on the study's records, not on its settings."""

from collections import Counter

from baseliner.analysis.comparison import Compared
from baseliner.analysis.facts import Facts, TermsUsed
from baseliner.analysis.full import Analysis
from baseliner.phrases import count
from baseliner.report.words import (
    NOT_COUNTED,
    REMOVED_BY,
    hundredths,
    in_prose,
    listed,
    minutes,
    one_line,
    sentences,
    share,
    sources,
    span,
    tenths,
    warning,
)

_INTERVAL = (
    "The 95% interval treats tasks and participants as crossed random samples: it is a Wilson "
    "interval at the effective sample size given by a bias-corrected two-way cluster variance, "
    "with a t critical value whose degrees of freedom reflect the numbers of tasks and "
    "participants."
)
_UNKNOWN, _DIFFERS = "unknown", "differs from people's"


def methods(analysis: Analysis) -> str:
    """As plain text."""
    parts = (
        vetting,
        design,
        conditions,
        imported,
        losses,
        grading,
        result,
        interval,
        _tiers,
        time_taken,
        comparison,
    )
    return one_line(sentences(warning(analysis.findings), *(each(analysis) for each in parts)))


def vetting(analysis: Analysis) -> str:
    funnel = analysis.funnel
    removed = [f"{n:,} {REMOVED_BY[name]}" for name, n in funnel.removed.items() if n]
    if not (removed or any(funnel.attempts.values())):
        return ""
    checks = (
        "Of those kept, {passed:,} passed the web-only and video-only checks, {failed:,} failed "
        "one and {not checked:,} were not fully checked."
    )
    reviews = (
        "Reviewers found {passed:,} sound and faulted {failed:,}; {not checked:,} had too few "
        "reviews."
    )
    by_bots = count(funnel.n_simulated, "attempt")
    return sentences(
        funnel.n_simulated and f"SIMULATED: bots made {by_bots} in the checks of the tasks.",
        f"We kept {funnel.n_kept:,} of {count(funnel.n_candidates, 'candidate task')}.",
        removed and f"We removed {listed(removed)}.",
        checks.format_map(funnel.dual_dependency),
        funnel.judgements and reviews.format_map(funnel.review),
        "Nobody met a task under more than one condition.",
    )


def design(analysis: Analysis) -> str:
    facts, summary = analysis.facts, analysis.findings.summary
    size = f"The study has {count(summary.n_tasks, 'task')}"
    if not facts.tasks_per_participant:
        return f"{size} and no counted attempt yet."
    dates = facts.dates and (
        f" on {facts.dates[0]}"
        if len(set(facts.dates)) == 1
        else " between {} and {}".format(*facts.dates)
    )
    return sentences(
        f"{size}, each to be tried by {count(facts.attempts_per_task, 'participant')}.",
        f"In all, {count(facts.n_participants, 'participant')} made "
        f"{count(summary.n_attempts, 'counted attempt')} ({span(*facts.tasks_per_participant)} "
        "each).",
        dates and f"Attempts made in Baseliner began{dates}.",
        facts.seeds
        and facts.protocols
        and f"Baseliner assigned tasks at random (seed {listed(map(str, facts.seeds))}).",
    )


def terms_of(terms: TermsUsed) -> str:
    rules = [
        "the video could be replayed"
        if terms.replay
        else "the video played once without rewinding",
        f"up to {count(terms.stills, 'still')} could be saved"
        if terms.stills
        else "no stills could be saved",
        f"machine translation was {'allowed' if terms.translation else 'not allowed'}",
        f"the time limit was {minutes(terms.limit_s)} minutes"
        if terms.limit_s
        else "there was no time limit",
        f"giving up was allowed after {minutes(terms.least_s)} minutes"
        if terms.least_s
        else "giving up was allowed",
        f"the search engines offered were {listed(terms.engines)}",
    ]
    return "; ".join(rules)


def conditions(analysis: Analysis) -> str:
    facts = analysis.facts
    if not facts.protocols:
        return ""
    # Versions may differ in what does not matter here, such as the title.
    rules = Counter[str]()
    for each in facts.protocols:
        rules[terms_of(each)] += each.n_attempts
    is_uniform = list(rules.values()) == [analysis.findings.summary.n_attempts]
    return sentences(
        "In attempts made in Baseliner, participants saw the question and the video, then searched "
        "the web in its browser under the study's block rules, and never saw references or "
        "verdicts.",
        len(facts.protocols) > 1 and f"The protocol had {len(facts.protocols)} versions.",
        *(
            f"In {'all attempts' if is_uniform else count(n, 'attempt')}, {terms}."
            for terms, n in rules.items()
        ),
        facts.n_viewings_granted
        and f"The coordinator granted {count(facts.n_viewings_granted, 'extra viewing')}.",
        facts.n_reworded_tasks
        and f"Some attempts at {count(facts.n_reworded_tasks, 'task')} saw an earlier question "
        "or video.",
    )


def imported(analysis: Analysis) -> str:
    if not (n := analysis.facts.origins.get("imported")):
        return ""
    return (
        f"The study imported {count(n, 'counted attempt')} recorded elsewhere, under conditions "
        "that Baseliner has no record of."
    )


def losses(analysis: Analysis) -> str:
    facts = analysis.facts
    if not facts.n_enrolled:
        return ""
    reasons = "; ".join(
        f"{n:,} because {NOT_COUNTED.get(name, name)}" for name, n in facts.not_counted.items()
    )
    variants = {
        "With excluded participants put back": analysis.with_excluded,
        "With claimed and abandoned attempts counted as wrong": analysis.with_claims_as_wrong,
    }
    return sentences(
        f"Of {count(facts.n_enrolled, 'participant')} enrolled, {facts.n_dropped_out:,} dropped "
        f"out, {facts.n_withdrew:,} withdrew and {facts.n_excluded:,} "
        f"{'was' if facts.n_excluded == 1 else 'were'} excluded."
        if facts.n_dropped_out or facts.n_withdrew or facts.n_excluded
        else "No participant is recorded as having dropped out, withdrawn or been excluded.",
        reasons and f"Some attempts did not count: {reasons}.",
        *(
            f"{name}, the baseline is {in_prose(each.accuracy)}."
            for name, each in variants.items()
            if each.n_added and each.accuracy
        ),
    )


def grading(analysis: Analysis) -> str:
    facts, agreement = analysis.facts, analysis.agreement
    if not facts.verdict_sources:
        return ""
    alpha = agreement.krippendorff_alpha
    return sentences(
        set(facts.verdict_sources) - {"imported", "bot"}
        and "An answer was correct if it was complete and equivalent in meaning to the reference.",
        "Giving up and timing out counted as not correct.",
        f"The verdicts on participants' answers were: {sources(facts.verdict_sources)}.",
        facts.judge_models and f"The LLM judge was {listed(facts.judge_models)}.",
        "rule" in facts.verdict_sources
        and f"The rules were Baseliner's own ({listed(facts.rule_versions)}).",
        alpha is not None
        and f"On {count(agreement.n_items, 'distinct answer')} that two or more people judged, "
        f"Krippendorff's alpha was {hundredths(alpha)}.",
        facts.n_corrected_references
        and f"The reference was corrected for {count(facts.n_corrected_references, 'task')}.",
    )


def result(analysis: Analysis) -> str:
    summary = analysis.findings.summary
    if analysis.baseline:
        return (
            f"The human baseline is {in_prose(analysis.baseline.accuracy)}: the mean share of "
            f"correct attempts over complete tasks ({summary.n_complete_tasks:,} of "
            f"{summary.n_tasks:,}), which have all their attempts in and judged."
        )
    if not summary.accuracy_bounds:
        return "There is no human baseline yet, as no task has all its attempts."
    low, high = map(share, summary.accuracy_bounds)
    return (
        f"The human baseline is not final, with {count(summary.n_undecided, 'answer')} undecided: "
        "easy verdicts come first, so a figure from those given so far would be biased. Over the "
        f"{count(summary.n_full_tasks, 'task')} with all attempts in, it lies between {low} (every "
        f"undecided answer wrong) and {high} (every one correct)."
    )


def interval(analysis: Analysis) -> str:
    return _INTERVAL if analysis.baseline and analysis.baseline.accuracy.low is not None else ""


def _tiers(analysis: Analysis) -> str:
    if not analysis.baseline:
        return ""
    tiers = listed(
        f"{each.name} ({span(each.least_correct, each.most_correct or 0)} correct, "
        f"{count(each.n_tasks, 'task')})"
        for each in analysis.tiers
        if each.least_correct is not None
    )
    return (
        f"Tasks fall into the difficulty tiers {tiers}; human accuracy by tier follows from how "
        "tiers are defined."
    )


def time_taken(analysis: Analysis) -> str:
    findings, overall = analysis.findings, analysis.times.overall
    if not overall.time_s:
        return "No attempt has a recorded time." if findings.summary.n_attempts else ""
    return sentences(
        f"An attempt took {minutes(overall.time_s.value)} minutes on average (median "
        f"{minutes(overall.median_time_s)}), and {tenths(findings.total_hours)} hours were spent "
        "in all.",
        findings.n_untimed
        and f"That leaves out {count(findings.n_untimed, 'attempt')} with no time.",
        analysis.facts.protocols
        and "Baseliner timed an attempt from the question's first showing to the answer's locking, "
        "less breaks and gaps.",
    )


def replay_of(model: Compared, facts: Facts) -> str:
    if model.replay is None:
        return _UNKNOWN
    own = "allowed" if model.replay else "not allowed"
    if facts.protocols and model.replay_differs:
        return f"{own}, {_DIFFERS}"
    # The study's settings say nothing of how imported attempts ran.
    is_known = facts.protocols and "imported" not in facts.origins
    return f"{own}, as for people" if is_known else f"{own}, people's rule {_UNKNOWN}"


def comparison(analysis: Analysis) -> str:
    if not (models := analysis.models):
        return ""
    verdicts = sum((Counter(each.verdict_sources) for each in models), Counter[str]())
    replays = [replay_of(each, analysis.facts) for each in models]
    n_compared = sum(each.difference is not None for each in models)
    notes = {
        "Some tasks had no answer from {}, and were left out on both sides.": sum(
            each.n_missing_tasks > 0 for each in models
        ),
        "The replay rule differed from people's for {}.": sum(_DIFFERS in each for each in replays),
        "Whether the replay rule matched people's is unknown for {}.": sum(
            _UNKNOWN in each for each in replays
        ),
    }
    return sentences(
        f"We compared {count(n_compared, 'model')} with people on the same tasks, by paired "
        "differences with t intervals and no correction for multiple comparisons."
        if n_compared
        else f"The answers of {count(len(models), 'model')} are not yet compared with people's.",
        0 < n_compared < len(models)
        and f"That leaves out {count(len(models) - n_compared, 'model')} with undecided answers "
        "or no task in common with people.",
        verdicts and f"The verdicts on models' answers were: {sources(verdicts)}.",
        *(text.format(count(n, "model")) for text, n in notes.items() if n),
    )
