"""`renvoi verify`: read an answer and its sources, and show each sentence's verdict."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from renvoi._core.errors import ReadError, UsageError, explain
from renvoi._core.types import Answer, Verdict
from renvoi._engine.linked_sources import text_of
from renvoi._engine.verify import MAX_TEXT_CHARS
from renvoi._library.files import content_of
from renvoi._library.places import existing_path, web_url
from renvoi._read import read, workers
from renvoi._read.files import decode
from renvoi._read.limits import allowance
from renvoi._read.outline import Outline
from renvoi._render.labels import explain_verdict, tally
from renvoi._text.language import Bilingual, Lang
from renvoi._text.spelling import one_line

from .screen import Screen

_MARKS: dict[Verdict, tuple[str, str]] = {
    "supported": ("✓", "green"),
    "partial": ("~", "yellow"),
    "unsupported": ("✗", "red"),
    "contradicted": ("✗", "red"),
    "unchecked": ("·", "dim"),
}
_PASSAGE = Bilingual("[{source}] « {quote} »", '[{source}] "{quote}"')
_OFFICE_DOCUMENTS = (".docx", ".odt", ".pdf", ".html", ".htm", ".eml")
_BYTES_A_CHARACTER = 4


def read_answer(name: str, lang: Lang) -> str:
    """Return the text to verify, from a file, or from standard input if `name` is `-`."""
    try:
        if name == "-":
            if sys.stdin.isatty():
                raise UsageError("empty_text")
            return decode(sys.stdin.buffer.read((MAX_TEXT_CHARS + 2) * _BYTES_A_CHARACTER))
        path = existing_path(name)
        if path.suffix.lower() in _OFFICE_DOCUMENTS:
            return text_of(_read_outline(path), headings=False)
        return decode(content_of(path))
    except ReadError as error:
        raise UsageError("unusable_input", path=name, cause=explain(error, lang)) from error


def read_sources(names: Sequence[str], lang: Lang) -> Iterator[Mapping[str, object]]:
    """Yield the sources in these files. A file or a link is one, and a JSON file a list."""
    for name in names:
        if url := web_url(name):
            yield {"url": url}
            continue
        path = existing_path(name)
        if path.is_dir():
            raise UsageError("folder_as_source", path=name)
        try:
            if path.suffix.lower() in (".json", ".jsonl"):
                yield from _read_json_sources(path)
                continue
            outline = _read_outline(path)
            if outline.scanned_pages:
                raise UsageError("scan_as_source", path=name)
        except ReadError as error:
            raise UsageError("unusable_input", path=name, cause=explain(error, lang)) from error
        title = outline.title or path.name
        yield {"title": title, "url": path.as_uri(), "text": text_of(outline, headings=True)}


def show(answer: Answer, screen: Screen) -> None:
    """Print each sentence with its verdict and its passages, then the sources and the tally."""
    lang = answer.lang
    for number, sentence in enumerate(answer.sentences, 1):
        mark, style = _MARKS[sentence.verdict]
        screen.line(f"{number}. {one_line(sentence.text)}", "bold")
        screen.line(f"   {mark} {explain_verdict(sentence, lang)}", style)
        for citation in sentence.citations:
            quote = one_line(citation.quote)
            screen.line(f"   {_PASSAGE(lang, source=citation.source, quote=quote)}", "dim")
        screen.line()
    if cited := [source for source in answer.sources if source.cited]:
        for source in cited:
            screen.source(source)
        screen.line()
    # Repairs are part of the result, so a pipe gets them too.
    for notice in answer.notices:
        screen.line(notice.message, "yellow")
    screen.line(tally(answer))


def _read_outline(path: Path) -> Outline:
    data = content_of(path)
    return workers.run(partial(read, path.name, data), allowance(path.name, len(data)))


def _read_json_sources(path: Path) -> list[Mapping[str, object]]:
    text = decode(content_of(path))
    try:
        if path.suffix.lower() == ".jsonl":
            return [json.loads(line) for line in text.split("\n") if line.strip()]
        listed = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ReadError("broken_file", cause=error) from error
    # An object is an answer with its sources, as `--json` prints it, or a single source.
    listed = listed.get("sources", listed) if isinstance(listed, dict) else listed
    return listed if isinstance(listed, list) else [listed]
