"""Draws plots of known data with matplotlib, and reads them back.

python -m benchmarks.plots [--seed 1] [--count 200] [--failures DIR]
"""

import argparse
import io
import math
import random
from collections import Counter
from pathlib import Path

import matplotlib.pyplot as plt

from researchwiki.parse.plots.reader import read_plots

TOLERANCE = 0.002  # of an axis's length
KINDS = ("lines", "marked lines", "scatter", "error bars", "bars", "stacked bars", "lying bars")
TO_REFUSE = ("bitmap", "two y axes", "symlog", "no ticks", "heat map")
STYLES = ("default", "ggplot", "seaborn-v0_8-whitegrid", "seaborn-v0_8-ticks", "bmh", "classic", "tableau-colorblind10")
NAMES = ("Ours", "Baseline", "GPT 7B", "w/o memory", "k = 4", "Random")
CATEGORIES = ("QA", "Code", "Maths", "Web", "Chat")


def numbers(rng, count, *, is_log, positive=False):
    scale = 10 ** rng.choice((-6, -2, 0, 0, 1, 2, 4, 7))
    if is_log:
        return lambda: [scale * 10 ** rng.uniform(0, 4) for _ in range(count)]
    low = 0.1 if positive else rng.choice((-1, -3, 0, 0, 5))
    return lambda: [scale * rng.uniform(low, low + 2) for _ in range(count)]


def draw_points(rng, axes, kind):
    count, log_x, log_y = rng.choice((4, 9, 40)), rng.random() < 0.3, rng.random() < 0.3
    across, up, truth = numbers(rng, count, is_log=log_x), numbers(rng, count, is_log=log_y), {}
    xs = sorted(across())
    for name in rng.sample(NAMES, rng.randint(1, 4)):
        ys, marker = up(), rng.choice("os^vDx+*p")
        if kind == "scatter":
            xs = across()
            axes.scatter(xs, ys, marker=marker, label=name, color=f"C{len(truth)}")
        elif kind == "error bars":
            axes.errorbar(xs, ys, [abs(y) / 9 for y in ys], marker=marker, capsize=rng.choice((0, 3)), label=name)
        else:
            axes.plot(xs, ys, rng.choice(("-", "--", ":")), marker=marker if kind != "lines" else "", label=name)
            if rng.random() < 0.2:
                axes.fill_between(xs, [0.9 * y for y in ys], [1.1 * y for y in ys], alpha=0.2)
        truth[name] = list(zip(xs, ys, strict=True))
    axes.set(xscale="log" if log_x else "linear", yscale="log" if log_y else "linear")
    return truth


def draw_bars(rng, axes, kind):
    names, groups = rng.sample(NAMES, rng.randint(1, 3)), CATEGORIES[: rng.randint(2, 5)]
    values, truth = numbers(rng, len(groups), is_log=False, positive=kind == "stacked bars"), {}
    below, width = [0.0] * len(groups), 0.8 / len(names)
    for number, name in enumerate(names):
        heights, look = values(), {"label": name, "color": f"C{number}", "hatch": rng.choice((None, None, "//", "x"))}
        places = [group + (number - (len(names) - 1) / 2) * width for group in range(len(groups))]
        if kind == "stacked bars":
            axes.bar(range(len(groups)), heights, bottom=below, **look)
            below = [a + b for a, b in zip(below, heights, strict=True)]
        else:
            (axes.barh if kind == "lying bars" else axes.bar)(places, heights, width, **look)
        truth[name] = list(zip(*((heights, groups) if kind == "lying bars" else (groups, heights)), strict=True))
    if kind == "lying bars":
        axes.set_yticks(range(len(groups)), groups)
    else:
        axes.set_xticks(range(len(groups)), groups, rotation=rng.choice((0, 0, 45, 90)))
    return truth


def draw_unreadable(rng, axes, kind):
    xs, ys = range(9), [rng.uniform(-900, 900) for _ in range(9)]
    if kind == "heat map":
        axes.pcolormesh([[rng.random() for _ in xs] for _ in xs])
        return
    axes.plot(xs, ys, rasterized=kind == "bitmap")
    if kind == "two y axes":
        axes.twinx().plot(xs, [rng.random() for _ in xs], color="red")
    elif kind == "symlog":
        axes.set_yscale("symlog")
    elif kind == "no ticks":
        axes.set_yticks([])


def drawn(rng, kind):
    """The PDF, and each panel's axes and data."""
    fonts = {"pdf.fonttype": rng.choice((3, 42)), "font.size": rng.choice((7, 10, 12))}
    with plt.style.context([rng.choice(STYLES), fonts]):
        count = 1 if kind in TO_REFUSE else rng.choice((1, 1, 2))
        figure, (row,) = plt.subplots(1, count, figsize=(5 * count, 3.6), squeeze=False, layout="constrained")
        draw = draw_unreadable if kind in TO_REFUSE else draw_bars if kind in KINDS[4:] else draw_points
        panels = [(axes, draw(rng, axes, kind)) for axes in row]
        for axes, truth in panels:
            axes.set(xlabel="Steps", ylabel="Score")
            if truth:
                axes.legend(**rng.choice(({}, {"frameon": False}, {"loc": "upper left", "bbox_to_anchor": (1, 1)})))
        file = io.BytesIO()
        figure.savefig(file, format="pdf")
        plt.close(figure)
    return file.getvalue(), panels


def miss(axes, read, true):
    """As a share of the axis."""
    misses = []
    for axis, one, other in zip((axes.xaxis, axes.yaxis), read, true, strict=True):
        if isinstance(one, str) or isinstance(other, str):
            misses.append(0 if one == other else math.inf)
        else:
            a, b, low, high = axis.get_transform().transform([one, other, *axis.get_view_interval()])
            misses.append(abs((a - b) / (high - low)))
    return max(misses)


def score(axes, truth, panel):
    counts = Counter(points=sum(map(len, truth.values())), series=len(truth))
    found = set()
    for series in panel.series if panel else ():
        owners = Counter()
        for point in series.points:
            near = {(name, true) for name in truth for true in truth[name] if miss(axes, point, true) < TOLERANCE}
            found |= near
            owners.update({name for name, _ in near})
            counts["given" if near else "wrong points"] += 1
        if series.name:
            counts["named" if owners[series.name] == len(series.points) else "wrong names"] += 1
    counts["found"] = len(found)
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--failures", type=Path, help="a folder for the plots that are not read whole")
    options = parser.parse_args()
    total = Counter()
    for number in range(options.count):
        rng = random.Random(f"{options.seed} {number}")
        kind = rng.choice(TO_REFUSE if number % 8 == 7 else KINDS)
        data, panels = drawn(rng, kind)
        read = read_plots(data, 1)[0]
        counts = Counter()
        for axes, truth in panels:
            middle = (axes.get_position().x0 + axes.get_position().x1) * 36 * axes.figure.get_figwidth()
            panel = next((each for each in read if each.box[0] < middle < each.box[2] and each.series), None)
            if truth:
                counts += score(axes, truth, panel) + Counter({"panels": 1, "panels refused": int(panel is None)})
            else:
                counts += Counter({"unreadable": 1, "unreadable but read": int(panel is not None)})
        total += counts
        is_whole = (counts["found"], counts["named"]) == (counts["points"], counts["series"])
        if options.failures and (not is_whole or counts["wrong points"] or counts["unreadable but read"]):
            (options.failures / f"{number}.pdf").write_bytes(data)
            print(number, kind, dict(counts), [panel.refused for panel in read])
    for name in ("panels", "panels refused", "points", "found", "given", "wrong points", "series", "named"):
        print(f"{name}: {total[name]}")
    for name in ("wrong names", "unreadable", "unreadable but read"):
        print(f"{name}: {total[name]}")


if __name__ == "__main__":
    main()
