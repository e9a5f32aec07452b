"""How answers, sources and lists look. A pipe gets plain text, with no colour."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any, Literal
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.padding import Padding
from rich.segment import Segment, Segments
from rich.style import Style
from rich.text import Text

from renvoi._core.types import Source
from renvoi._render.labels import is_linkable, label
from renvoi._text.spelling import clean, one_line

_MAX_WIDTH = 100


class Screen:
    """Standard output for results, and standard error for all the rest."""

    def __init__(self, *, as_json: bool) -> None:
        self.as_json = as_json
        self.is_terminal = sys.stdout.isatty()
        self._out = Console(force_terminal=self.is_terminal, highlight=False)
        self._err = Console(force_terminal=sys.stderr.isatty(), stderr=True, highlight=False)

    def line(self, text: str = "", style: str = "") -> None:
        """Print a line of the result."""
        if self.is_terminal:
            self._out.print(Text(clean(text), style), soft_wrap=True)
        else:
            print(clean(text))

    def aside(self, text: str, style: str = "dim") -> None:
        """Print a line that is not part of the result, on standard error."""
        sys.stdout.flush()
        self._err.print(Text(clean(text), style), soft_wrap=True)

    def record(self, record: Any, text: str, style: str = "") -> None:
        """One result: as JSON if that was asked for, else as this line."""
        if self.as_json:
            print(json.dumps(asdict(record)), flush=True)
        else:
            self.line(text, style)

    def add(self, text: str) -> None:
        """Go on with the current line."""
        print(clean(text), end="", flush=True)

    def markdown(self, text: str) -> None:
        """Print Markdown: rendered in a terminal, and as it is in a pipe."""
        if self.is_terminal:
            self._out.print(_render_markdown(text), width=min(self._out.width, _MAX_WIDTH))
        else:
            self.line(text)

    def table(self, columns: list[str], rows: list[list[str]], numeric: list[bool]) -> None:
        """Print rows under their columns: aligned in a terminal, and with tabs in a pipe."""
        if not self.is_terminal:
            for row in (columns, *rows):
                self.line("    " + "\t".join(map(one_line, row)))
            return
        # Imported late, for the cold start.
        from rich.box import SIMPLE_HEAD
        from rich.table import Table

        table = Table(box=SIMPLE_HEAD, show_edge=False)
        for name, is_number in zip(columns, numeric, strict=True):
            justify: Literal["left", "right"] = "right" if is_number else "left"
            table.add_column(Text(one_line(name)), justify=justify, overflow="fold")
        for row in rows:
            table.add_row(*(Text(one_line(cell)) for cell in row))
        self._out.print(table)

    @contextmanager
    def redrawn(self) -> Iterator[Callable[[str, str], None]]:
        """Give a function that draws some Markdown and its draft, in room wiped at the end."""
        shown = ["", ""]

        def latest() -> Segments:
            options = self._out.options.update_width(min(self._out.width, _MAX_WIDTH))
            final, draft = shown
            parts = [_render_markdown(final)] if final else []
            lines = self._out.render_lines(Group(*parts, Text(draft, "dim")), options, pad=False)
            # What has scrolled away cannot be wiped.
            kept = lines[-max(1, self._out.height - 2) :]
            return Segments([part for line in kept for part in (*line, Segment.line())])

        def redraw(final: str, draft: str) -> None:
            shown[:] = final, draft

        with Live(console=self._out, transient=True, get_renderable=latest, refresh_per_second=8):
            yield redraw

    def source(self, source: Source, *, with_text: bool = False) -> None:
        """Print a source's number, label and link, and its text if asked."""
        if self.as_json:
            self.record(source, "")
            return
        self.line(f"[{source.number}] {label(source)}", "bold" if with_text else "")
        if source.url:
            self._link(source.url)
        if with_text and self.is_terminal:
            text = Padding(Text(source.text), (0, 0, 1, 4), expand=False)
            self._out.print(text, width=min(self._out.width, _MAX_WIDTH))
        elif with_text:
            self.line("".join(f"    {line}\n" for line in source.text.split("\n")))

    def _link(self, url: str) -> None:
        if not self.is_terminal or not is_linkable(url):
            self.line(f"    {url}")
            return
        text = Text("    ")
        text.append(location(url), Style(color="blue", link=url))
        self._out.print(text, soft_wrap=True)


def _render_markdown(text: str) -> RenderableType:
    # Imported late, for the cold start: only a terminal needs it.
    from rich.markdown import Markdown

    return Markdown(clean(text), hyperlinks=False)


def location(url: str) -> str:
    """A file's path, from the current folder if it is under it; a page's URL, made legible."""
    if not url.startswith("file:///"):
        return one_line(unquote(url.partition(":~:")[0].removesuffix("#"))).replace(" ", "%20")
    parts = urlsplit(url)
    fragment = f"#{unquote(parts.fragment)}" if parts.fragment else ""
    return short_path(url2pathname(parts.path)) + fragment


def short_path(path: str) -> str:
    """Return a path on one line, from the current folder if it is under it."""
    return clean(path.removeprefix(os.getcwd() + os.sep)).replace("\n", " ")
