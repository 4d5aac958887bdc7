"""What surrounds the map: the toolbar above, the side panel with its tabs, and the bars below."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import Rect, Surface

from sandbox.app.kit import shapes, theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.pane import Pane
from sandbox.app.kit.theme import px
from sandbox.app.kit.widgets import Gui
from sandbox.app.shell import toolbar
from sandbox.app.shell.legends import LegendStrip
from sandbox.app.shell.parts import Bar, Section

if TYPE_CHECKING:
    from sandbox.app.shell.window import App

PANEL_WIDTH = 330
TAB_MARGIN = 5


class Chrome:
    """Built afresh when the window's size or the text's changes."""

    def __init__(self, app: "App") -> None:
        self.app = app
        self.gui = Gui(app.area.size)
        self.toolbar, self.tabs = Pane(self.gui, (10, 6)), Pane(self.gui, (TAB_MARGIN, TAB_MARGIN))
        self.panel, self.jobs, self.bars = Pane(self.gui, (14, 6)), Pane(self.gui, (14, 6)), Pane(self.gui, (12, 4))
        self.panes = [self.toolbar, self.tabs, self.panel, self.jobs, self.bars]
        self.map_rect = Rect(0, 0, max(app.area.width - px(PANEL_WIDTH), 1), app.area.height)
        """A first guess until it is laid out, which must wait for the parts to have begun."""
        self._picture = Surface(app.area.size, depth=32)
        toolbar.build(app, self.toolbar.column)
        self._build_tab_strip(self.tabs.column.row(gap=0))
        self.panel.column.rebuilt(lambda: (app.tab, app.session, app.tool.covers_panel and app.tool), self._build_tab)
        self.jobs.column.rebuilt(lambda: app.jobs.titled, self._build_jobs)
        self.bars.column.gap = 3
        self.bars.column.when(lambda: app.tool.shows_overlays).add(LegendStrip(app))
        for bar in app.parts_of(Bar):
            bar.build(self.bars.column.column())

    def _build_tab_strip(self, row: Column) -> None:
        """Each tab has the width of its name and an equal share of the rest."""
        app = self.app
        widths = {name: theme.width_of(name, "bold") for name in app.tabs}
        spare = (PANEL_WIDTH - 2 * TAB_MARGIN - 2 - sum(widths.values())) / len(widths)
        for name, width in widths.items():
            tip, chosen = f"Show the {name} tab (Tab steps through them)", partial(self._is_shown, name)
            row.button(name, partial(app.choose_tab, name), tip, look="tab", selected=chosen, width=width + spare)

    def _is_shown(self, tab: str) -> bool:
        return self.app.tab == tab and not self.app.tool.covers_panel

    def _build_tab(self, column: Column) -> None:
        if self.app.tool.covers_panel:
            self.app.tool.build_panel(column)
        for section in self.app.parts_of(Section):
            if self._is_shown(section.tab):
                section.build(column.column())

    def _build_jobs(self, column: Column) -> None:
        for job in self.app.jobs.titled[-3:]:
            row = column.row()
            label = row.column(gap=3)
            label.text(partial(getattr, job, "title"), colour=theme.TEXT, wrap=False)
            share = partial(getattr, job, "share")
            label.picture(5, partial(lambda share, bar: shapes.progress(bar, bar.get_rect(), share()), share), share)
            row.button("Cancel", job.cancel, "Stop this work", width=64)

    def lay_out(self) -> None:
        window = self.app.area
        side = px(PANEL_WIDTH)
        left = window.width - side
        self.toolbar.show(Rect(0, 0, window.width, self.toolbar.measure(window.width)))
        top = self.toolbar.rect.bottom
        self.tabs.show(Rect(left, top, side, self.tabs.measure(side)))
        self.jobs.show(Rect(left, 0, side, self.jobs.measure(side)).move_to(bottom=window.bottom))
        self.panel.measure(side)
        self.panel.show(Rect(left, self.tabs.rect.bottom, side, max(self.jobs.rect.top - self.tabs.rect.bottom, 1)))
        self.bars.show(Rect(0, 0, left, min(self.bars.measure(left), window.height // 2)).move_to(bottom=window.bottom))
        self.map_rect = Rect(0, top, left, self.bars.rect.top - top)

    def draw(self, surface: Surface) -> None:
        surface.blits([(self._picture, pane.rect, pane.rect) for pane in self.panes])

    def repaint(self) -> None:
        surface = self._picture
        for pane in self.panes:
            surface.fill(theme.WELL if pane in (self.tabs, self.jobs) else theme.PANEL, pane.rect)
            pane.draw_scroll_bar(surface)
        surface.fill(theme.LINE, (0, self.toolbar.rect.bottom - 1, surface.width, 1))
        surface.fill(theme.LINE, (self.tabs.rect.left, self.tabs.rect.top, 1, surface.height))
        self.gui.draw_ui(surface)
