"""Scores, tiers and the baseline. Each figure is computed here and nowhere else."""

from baseliner.analysis.figures import Summary, Tally, TierFigures, summarise
from baseliner.analysis.findings import Findings, Judged, ScoredTask, analyse, findings_of

__all__ = [
    "Findings",
    "Judged",
    "ScoredTask",
    "Summary",
    "Tally",
    "TierFigures",
    "analyse",
    "findings_of",
    "summarise",
]
