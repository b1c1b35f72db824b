"""Shows one set of results."""

from collections.abc import Sequence

from nicegui import ui

from deckodds.web.ui.parts import Warnings, box, switch, text
from deckodds.web.updates import Chart, Shown


class Display:
    """Its elements are kept from one answer to the next, so that nothing flickers."""

    def __init__(self) -> None:
        self._charts: list[_ChartView] = []
        self._figures = box("figures")
        self._warnings = Warnings()
        self._gallery = box("charts")
        self._tables = ui.html("").classes("tables")
        self._caption = text(classes="caption quiet")

    def show(self, shown: Shown) -> None:
        with self._figures.clear():
            for figure in shown.figures:
                with box("figure"):
                    text(figure.label, "label")
                    text(figure.value, "value")
                    with box("detail quiet"):
                        for detail in figure.details:
                            text(detail)
        self._figures.props["data-ahead"] = "yes" if shown.figures_only else "no"
        if shown.figures_only:
            return
        self._warnings.show(shown.warnings)
        self._show_charts(shown.charts)
        self._tables.content, self._caption.text = shown.html, shown.caption

    def _show_charts(self, charts: Sequence[Chart]) -> None:
        """ECharts merges new options into old ones, so a chart is kept only for another of its kind."""
        if [view.kind for view in self._charts] != [chart.kind for chart in charts]:
            with self._gallery.clear():
                self._charts = [_ChartView(chart) for chart in charts]
        for view, chart in zip(self._charts, charts, strict=True):
            view.show(chart)


class _ChartView:
    def __init__(self, chart: Chart) -> None:
        self.kind = chart.kind
        self._chart = chart
        self._reading = next(iter(chart.options))
        with box("chart"):
            with box("line spread"):
                self._title = text(tag="h3")
                if len(chart.options) > 1:
                    switch(list(chart.options), self._reading, self._read)
            self._picture = ui.echart({}, renderer="svg").props("role=img")
            self._legend = box("legend")

    def show(self, chart: Chart) -> None:
        self._chart = chart
        self._title.text = chart.title
        self._picture.style(f"height: {chart.height}px").props["aria-label"] = f"Chart: {chart.title}"
        self._read(self._reading)
        with self._legend.clear():
            for name, colour in chart.legend:
                text(name).style(f"--line: {colour}")

    def _read(self, reading: str) -> None:
        self._reading = reading
        self._picture.props["options"] = self._chart.options[reading]
