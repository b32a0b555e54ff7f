"""A report in pandas and Matplotlib: an interval, and as many figures as ours, with tables."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from benchmarks.usual.tables import judged, load, scores


def report():
    attempts = judged().merge(load("assignments", "assignment_id, position"))
    tasks = scores(attempts)
    means = np.random.default_rng(0).choice(tasks["score"], (2000, len(tasks))).mean(axis=1)
    low, high = np.percentile(means, [2.5, 97.5])
    minutes, correct = attempts["time_s"] / 60, attempts["correct"]
    bands = pd.cut(minutes, 10)
    tables = {
        "solvers": tasks["n_correct"].value_counts().sort_index(),
        "tiers": tasks.groupby("tier")["score"].mean(),
        "calibration": correct.groupby(attempts["confidence"]).mean(),
        "difficulty": correct.groupby(attempts["difficulty"]).mean(),
        "order": correct.groupby(attempts["position"]).mean(),
        "times": bands.value_counts().sort_index(),
        "budget": correct.groupby(bands).sum().cumsum() / len(attempts),
        "people": minutes.groupby(attempts["participant_id"]).sum(),
    }
    page = [f"<p>Accuracy {tasks['score'].mean():.2%} ({low:.2%} to {high:.2%})</p>"]
    for name, values in tables.items():
        figure = Figure(figsize=(6, 3), layout="constrained")
        figure.subplots(subplot_kw={"title": name}).plot(values.to_numpy(), "o")
        for ending in ("svg", "pdf"):
            figure.savefig(f"out/{name}.{ending}")
        values.to_latex(f"out/{name}.tex")
        page += [f'<img src="{name}.svg">', values.to_frame().to_html()]
    Path("out/report.html").write_text("\n".join(page))
