"""Printing the tables of docs/speed.md, each row as soon as it is known."""


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*columns):
    print()
    row(*columns)
    print("|" + "---|" * len(columns))


def heading(title, *columns):
    print(f"\n## {title}")
    header(*columns)


def ratio(ours, baseline, unit="s"):
    if unit == "s" and ours < 1:
        amount = f"{ours * 1e6:.1f} µs" if ours < 1e-3 else f"{ours * 1e3:.0f} ms"
    else:
        amount = f"{ours:.1f} {unit}" if ours < 100 else f"{ours:,.0f} {unit}"
    return f"{ours / baseline:.2f} ({amount})"
