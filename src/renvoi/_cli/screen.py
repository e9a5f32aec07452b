"""How answers, sources and lists look. A pipe gets plain text, with no colour."""

import json
import os
import sys
from dataclasses import asdict
from typing import Any
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from rich.console import Console
from rich.markdown import Markdown
from rich.padding import Padding
from rich.style import Style
from rich.text import Text

from .._text.language import Wording
from .._text.spelling import clean, one_line
from .._types import Answer, Source
from .._views.labels import describe, is_linkable, label

_QUOTED = Wording("Citations exactes de vos documents :", "Exact quotes from your documents:")
_WIDEST = 100


class Screen:
    def __init__(self, *, as_json: bool) -> None:
        self.as_json = as_json
        self.is_terminal = sys.stdout.isatty()
        self._out = Console(force_terminal=self.is_terminal, highlight=False)
        self._err = Console(force_terminal=sys.stderr.isatty(), stderr=True, highlight=False)

    def line(self, text: str = "", style: str = "") -> None:
        if self.is_terminal:
            self._out.print(Text(clean(text), style), soft_wrap=True)
        else:
            print(clean(text))

    def aside(self, text: str, style: str = "dim") -> None:
        sys.stdout.flush()
        self._err.print(Text(clean(text), style), soft_wrap=True)

    def record(self, record: Any, text: str, style: str = "") -> None:
        """One result: as JSON if that was asked for, else as this line."""
        if self.as_json:
            print(json.dumps(asdict(record)), flush=True)
        else:
            self.line(text, style)

    def answer(self, answer: Answer, *, with_question: bool) -> None:
        if self.as_json:
            self.record(answer, "")
            return
        if with_question:
            self.line(f"> {one_line(answer.question)}", "bold")
        if answer.followup:
            self.line(describe(answer.followup, answer.lang), "cyan")
        if with_question or answer.followup:
            self.line()
        if self.is_terminal:
            body = Markdown(answer.text, hyperlinks=False)
            self._out.print(body, width=min(self._out.width, _WIDEST))
        else:
            self.line(answer.text)
        if cited := [source for source in answer.sources if source.cited]:
            self.line()
            self.line(_QUOTED(answer.lang), "dim")
        for source in cited:
            self.source(source)
        for notice in answer.notices:
            self.aside(notice.message, "yellow")
        self.line()

    def source(self, source: Source, *, with_text: bool = False) -> None:
        if self.as_json:
            self.record(source, "")
            return
        self.line(f"[{source.number}] {label(source)}", "bold" if with_text else "")
        if source.url:
            self._link(source.url)
        if with_text and self.is_terminal:
            text = Padding(Text(source.text), (0, 0, 1, 4), expand=False)
            self._out.print(text, width=min(self._out.width, _WIDEST))
        elif with_text:
            self.line("".join(f"    {line}\n" for line in source.text.split("\n")))

    def _link(self, url: str) -> None:
        if not self.is_terminal or not is_linkable(url):
            self.line(f"    {url}")
            return
        text = Text("    ")
        text.append(location(url), Style(color="blue", link=url))
        self._out.print(text, soft_wrap=True)


def location(url: str) -> str:
    """A file's path, from the current folder if it is under it; any other URL as it is."""
    if not url.startswith("file:///"):
        return url
    parts = urlsplit(url)
    return short_path(url2pathname(parts.path)) + (parts.fragment and f"#{unquote(parts.fragment)}")


def short_path(path: str) -> str:
    return clean(path.removeprefix(os.getcwd() + os.sep)).replace("\n", " ")
