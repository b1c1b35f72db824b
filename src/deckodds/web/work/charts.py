"""Turns the panels that a plot would have into options for ECharts.

A key that starts with a colon names a function of chart.js. Names go only where ECharts draws them as text, or into a
point's `tip`, which chart.js shows as text.
"""

import math
import textwrap
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, TypeAlias

from deckodds.render.numbers import decimal, percent
from deckodds.render.plot.panels import Bars, Converging, Curves, HeatMap, Histogram, Mark, Panel
from deckodds.web.updates import Chart

Options: TypeAlias = dict[str, Any]

COLOURS = ("#1f83c6", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#8c8c8c", "#b5a800")
"""After Okabe and Ito: apart for the colour-blind, on light and on dark."""
_SYMBOLS = ("circle", "rect", "triangle", "diamond")
_VIRIDIS = ("#440154", "#3b528b", "#21918c", "#5ec962", "#fde725")
_INK = "currentColor"
_RULE = {"lineStyle": {"color": "rgba(128,128,128,0.2)"}}
_HEIGHT = 300
_LABEL_LETTERS = 24
_STILL = {"emphasis": {"disabled": True}}


def chart(panel: Panel, marker: float | None = None) -> Chart:
    """`marker` is a place on a curve's axis to draw a line at."""
    match panel:
        case Curves():
            return _curves(panel, marker)
        case Histogram():
            return _histogram(panel)
        case Bars():
            return _bars(panel)
        case Converging():
            return _converging(panel)
        case HeatMap():
            return _heat_map(panel)


def _frame(across: Options, up: Options, series: list[Options], trigger: str = "axis") -> Options:
    return {
        "animation": False,
        "grid": {"left": 4, "right": 28, "top": 24, "bottom": 28, "containLabel": True},
        "textStyle": {"color": _INK, "fontFamily": "Roboto, sans-serif"},
        "tooltip": {"trigger": trigger, "confine": True, "className": "chart-tip", ":formatter": "tip"},
        "xAxis": across,
        "yAxis": up,
        "series": series,
    }


def _axis(type: str, name: str = "", label: Options | None = None, **more: object) -> Options:
    return {
        "type": type,
        "name": name,
        "nameLocation": "middle",
        "nameGap": 28,
        "nameTextStyle": {"color": _INK},
        "axisLabel": {"color": _INK, "hideOverlap": True, **(label or {})},
        "axisLine": {"onZero": False, "lineStyle": {"color": "rgba(128,128,128,0.6)"}},
        "splitLine": {"show": False},
        **more,
    }


def _scale(is_chance: bool, from_zero: bool = True) -> Options:
    label = {":formatter": "percent" if is_chance else "number"}
    ends = {":max": "ceiling"} if is_chance else {}
    axis = _axis("value", label=label, splitLine=_RULE, scale=not from_zero)
    return axis | ends | {"axisLine": {"show": False}, "axisTick": {"show": False}}


def _finite(number: float) -> float | None:
    return number if math.isfinite(number) else None


def _whiskers(points: Sequence[tuple[float, Mark]], colour: str = _INK, upright: bool = True) -> Options:
    """The 95% intervals of the simulated points."""
    spans = [(at, *mark.interval) for at, mark in points if mark.interval and all(map(math.isfinite, mark.interval))]
    return {
        "type": "custom",
        ":renderItem": "upright" if upright else "lying",
        "encode": {"x": 0, "y": [1, 2]} if upright else {"y": 0, "x": [1, 2]},
        "itemStyle": {"color": colour},
        "data": spans,
        "silent": True,
        "z": 5,
    }


def _rule(axis: str, at: float | None, text: str) -> Options:
    return {
        "symbol": "none",
        "silent": True,
        "precision": 15,
        "lineStyle": {"color": _INK, "type": "dashed", "opacity": 0.7},
        "label": {"color": _INK, "position": "end" if axis == "xAxis" else "insideEndTop", "formatter": "{b}"},
        "data": [] if at is None else [{axis: at, "name": text}],
    }


def _line(points: Sequence[tuple[float, Mark]], index: int, name: str, across: str) -> Options:
    data = [
        {"value": [at, _finite(mark.value)], "head": f"{across}: {decimal(at)}", "tip": f"{name}: {mark.text}"}
        for at, mark in points
    ]
    shape = {"symbol": _SYMBOLS[index % len(_SYMBOLS)], "symbolSize": 7, "showSymbol": len(points) <= 60}
    return {"type": "line", "data": data, "color": COLOURS[index % len(COLOURS)], **shape, **_STILL}


def _curves(panel: Curves, marker: float | None) -> Chart:
    lines = [_line(line.points, index, line.name, panel.across) for index, line in enumerate(panel.lines)]
    lines[0]["markLine"] = _rule("xAxis", marker, "" if marker is None else f"{decimal(marker)} drawn")
    whiskers = [_whiskers(line.points, drawn["color"]) for line, drawn in zip(panel.lines, lines, strict=True)]
    whole = all(float(at).is_integer() for line in panel.lines for at, _ in line.points)
    across = _axis("value", panel.across, min="dataMin", max="dataMax", minInterval=int(whole))
    options = _frame(across, _scale(panel.is_chance, panel.is_chance), lines + whiskers)
    legend = [(line.name, drawn["color"]) for line, drawn in zip(panel.lines, lines, strict=True)]
    title = panel.title if panel.is_chance else f"{panel.title}, on average"
    return Chart("curves", title or f"Chance by {panel.across}", _HEIGHT, {"": options}, legend if lines[1:] else ())


def _converging(panel: Converging) -> Chart:
    line = _line(panel.points, 0, "estimate", "trials")
    exact = panel.exact and _finite(panel.exact.value)
    line["markLine"] = _rule("yAxis", exact, f"exact: {panel.exact.text}" if panel.exact else "")
    across = _axis("log", "trials", {":formatter": "number"})
    options = _frame(across, _scale(panel.is_chance, False), [line, _whiskers(panel.points, COLOURS[0])])
    options["grid"]["right"] = 32
    return Chart("converging", f"{panel.title}: the estimate and its 95% interval", _HEIGHT, {"": options})


def _histogram(panel: Histogram) -> Chart:
    marks = [mark for _, mark in panel.bars]
    readings = {"exactly": marks, "at least": _running(marks[::-1])[::-1], "at most": _running(marks)}
    options = {reading: _columns(panel, reading, marks) for reading, marks in readings.items()}
    return Chart("histogram", panel.title, _HEIGHT - 40, options)


def _running(marks: Sequence[Mark]) -> list[Mark]:
    """The running totals. Only the last is certain, and only if it was counted."""
    simulated = marks[0].interval is not None
    totals = [min(max(total, math.ulp(0)), math.nextafter(1, 0)) for total in accumulate(m.value for m in marks[:-1])]
    texts = [f"{'about ' * simulated}{percent(total, 2, figures=2, most_places=2)}" for total in totals]
    last = Mark(1.0, None, "in every trial" if simulated else "100%")
    return [*(Mark(total, None, text) for total, text in zip(totals, texts, strict=True)), last]


def _columns(panel: Histogram, reading: str, marks: Sequence[Mark]) -> Options:
    places = [at for at, _ in panel.bars]
    names = panel.names or [decimal(at) for at in places]
    if panel.grouped:
        reading = "" if reading == "exactly" else reading
        names = [f"the step around {name}" for name in names]
    data = [
        {"value": [at, mark.value], "tip": f"{reading} {name}: {mark.text}".strip()}
        for at, name, mark in zip(places, names, marks, strict=True)
    ]
    bars = {"type": "bar", "data": data, "color": COLOURS[0], "barWidth": "80%", **_STILL}
    bars["markLine"] = _rule("xAxis", panel.mean.value, f"mean {panel.mean.text}")
    across = _axis(
        "value",
        panel.across,
        {"showMinLabel": False, "showMaxLabel": False},
        min=places[0] - 0.6 * panel.width,
        max=places[-1] + 0.6 * panel.width,
        minInterval=int(all(float(at).is_integer() for at in places)),
        containShape=False,
        splitNumber=min(len(places), 12),
        axisTick={"show": False},
    )
    return _frame(across, _scale(True), [bars, _whiskers(list(zip(places, marks, strict=True)))])


def _bars(panel: Bars) -> Chart:
    data = [
        {"value": _finite(mark.value), "name": mark.text, "tip": f"{name}: {mark.text}"} for name, mark in panel.bars
    ]
    label = {"show": True, "position": "right", "color": _INK, "formatter": "{b}", "distance": 8}
    bars = {"type": "bar", "data": data, "color": COLOURS[0], "barWidth": "65%", **_STILL}
    ends = [
        {"value": _finite(mark.interval[1] if mark.interval else mark.value), "name": mark.text}
        for _, mark in panel.bars
    ]
    # Unseen bars carry the labels, so that those stand clear of the whiskers.
    texts = bars | {"data": ends, "color": "transparent", "barGap": "-100%", "silent": True, "label": label}
    wrapped = [textwrap.wrap(name, _LABEL_LETTERS) for name, _ in panel.bars]
    names = _axis(
        "category",
        label={"interval": 0, "hideOverlap": False, "lineHeight": 14},
        data=["\n".join(lines) for lines in wrapped],
        inverse=True,
        axisTick={"show": False},
    )
    whiskers = _whiskers([(row, mark) for row, (_, mark) in enumerate(panel.bars)], upright=False)
    options = _frame(_scale(panel.is_chance), names, [bars, whiskers, texts], "item")
    options["grid"] |= {"top": 4, "bottom": 4, "right": 24 + 6 * min(20, max(len(mark.text) for _, mark in panel.bars))}
    return Chart("bars", panel.title, 36 + (12 + 14 * max(1, *map(len, wrapped))) * len(wrapped), {"": options})


def _heat_map(panel: HeatMap) -> Chart:
    def text(value: float) -> str:
        return percent(value, 1, figures=2, most_places=2) if panel.is_chance else decimal(value, 4)

    values = {
        (column, row): value
        for row, line in enumerate(panel.values)
        for column, value in enumerate(line)
        if math.isfinite(value)
    }
    low, high = min(values.values(), default=0.0), max(values.values(), default=0.0)
    data = [
        {
            "value": [column, row, value],
            "name": text(value),
            "tip": f"{panel.up} = {panel.rows[row]}, {panel.across} = {panel.columns[column]}: {text(value)}",
            "label": {"color": "#000" if value - low > 0.55 * (high - low) else "#fff"},
        }
        for (column, row), value in values.items()
    ]
    label = {"show": len(panel.columns) <= 8 and len(panel.rows) <= 16, "formatter": "{b}", "fontSize": 11}
    across = _axis("category", panel.across, data=panel.columns)
    up = _axis("category", panel.up, data=panel.rows, nameLocation="end", nameGap=10)
    options = _frame(across, up, [{"type": "heatmap", "data": data, "label": label, **_STILL}], "item")
    options["grid"] |= {"bottom": 64, "left": 16}
    options["visualMap"] = {
        "min": low,
        "max": high if high > low else low + 1,
        "orient": "horizontal",
        "left": "center",
        "bottom": 0,
        "itemWidth": 10,
        "hoverLink": False,
        "text": [text(high), text(low)],
        "textStyle": {"color": _INK},
        "inRange": {"color": _VIRIDIS},
    }
    return Chart("heat map", panel.title, min(520, max(_HEIGHT, 110 + 26 * len(panel.rows))), {"": options})
