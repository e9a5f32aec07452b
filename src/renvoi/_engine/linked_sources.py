"""Read the sources that were given as bare links, or say why they were not read."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from urllib.parse import urlsplit

from renvoi._check.links import is_unread
from renvoi._core.errors import RenvoiError, explain
from renvoi._core.types import Notice, Source
from renvoi._read import read, workers
from renvoi._read.limits import allowance
from renvoi._read.outline import Outline
from renvoi._text.language import Bilingual, Lang, detect

from .services import Services

MAX_LINKS = 20
_MAX_PAGE_CHARS = 250_000
_THREADS = 5

_UNREAD = Bilingual(
    "La source [{n}] ({host}) n'a pas été lue. {cause}",
    "Source [{n}] ({host}) was not read. {cause}",
)
_WEB_OFF = Bilingual(
    "Le web est désactivé : collez le texte de la page.", "The web is off: paste the page's text."
)
_TOO_MANY = Bilingual(
    "Seuls {limit} liens sont lus : collez le texte de la page.",
    "Only {limit} links are read: paste the page's text.",
)
_LINKS_NOT_FOLLOWED = Bilingual(
    "Les liens de ce texte n'ont pas été lus ({hosts}). Donnez-les comme sources pour cela.",
    "The links in this text were not read ({hosts}). Give them as sources to have them read.",
)


def read_links(
    sources: Sequence[Source], services: Services, lang: Lang
) -> tuple[list[Source], list[Notice]]:
    """Return the sources with the text of each link's page, and a notice for each that has none."""
    links = [source for source in sources if is_unread(source)]

    def fetch(source: Source) -> Source | str:
        if not services.settings.web:
            return _WEB_OFF(lang)
        if source not in links[:MAX_LINKS]:
            return _TOO_MANY(lang, limit=MAX_LINKS)
        try:
            name, data = services.web().download(lang, source.url)
            call = partial(read, name, data, with_ocr=False)
            outline = workers.run(call, allowance(name, len(data)), awaited=True)
        except RenvoiError as error:
            return explain(error, lang)
        text = text_of(outline, headings=True)[:_MAX_PAGE_CHARS]
        title = source.title or outline.title
        return replace(source, title=title, text=text, lang=detect(text), date=outline.date)

    with ThreadPoolExecutor(_THREADS) as pool:
        outcomes = dict(zip(links, pool.map(fetch, links), strict=True))
    read_sources, notices = [], []
    for source in sources:
        outcome = outcomes.get(source, source)
        if isinstance(outcome, str):
            message = _UNREAD(lang, n=source.number, host=_host(source.url), cause=outcome)
            notices.append(Notice("source_unread", message))
        read_sources.append(source if isinstance(outcome, str) else outcome)
    return read_sources, notices


def links_not_followed(links: Sequence[str], lang: Lang) -> list[Notice]:
    """Return the notice for the links of a text that nobody asked to have read."""
    hosts = ", ".join(dict.fromkeys(map(_host, links[:MAX_LINKS])))
    return [Notice("links_unread", _LINKS_NOT_FOLLOWED(lang, hosts=hosts))] if links else []


def text_of(outline: Outline, *, headings: bool) -> str:
    """Return a document as one text. With `headings`, it has them, and its lists their bullets."""
    lines: list[str] = []
    shown: tuple[str, ...] = ()
    for block in outline.blocks:
        above = (*block.place.headings, block.place.term)
        lines += [f"# {name}" for name in above if headings and name and name not in shown]
        lines.append(f"- {block.text}" if headings and block.kind == "item" else block.text)
        shown = above
    return "\n\n".join(lines)


def _host(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
