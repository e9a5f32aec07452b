"""An answer as one Markdown text, for clients that show nothing else, and the way back.

Those clients send the text again as history, so all that is added here can be taken out.
"""

import re
from dataclasses import dataclass, replace
from urllib.parse import quote

from renvoi._core.types import Answer, Notice, Scope, Source
from renvoi._render.labels import CLOSEST, closest_passages, describe_followup, is_quoted, label
from renvoi._text.language import LANGUAGES, Bilingual, Lang
from renvoi._text.markdown import inline
from renvoi._text.markers import find_markers
from renvoi._text.spelling import shorten
from renvoi._text.splitter import split

# Longer than the rule that a model would write.
_RULE = "\n\n----------\n\n"
# As `labels.mark_if_failed` writes it.
_MARK = re.compile(r" \*\*\(✗ [^\n]{1,1000}?\)\*\*")
_WITHDRAWN = Bilingual(
    "*Ce qui précède était le raisonnement du modèle. Voici sa réponse.*",
    "*The above was the model's reasoning. Here is its answer.*",
)
_SCOPES: dict[Scope, Bilingual] = {
    "documents": Bilingual("vos documents", "your documents"),
    "web": Bilingual("le web", "the web"),
    "both": Bilingual("vos documents et le web", "your documents and the web"),
}
_SOURCES = Bilingual("**Sources** ({scope})", "**Sources** ({scope})")
_QUOTES = Bilingual(
    "**Sources** ({scope}, citations exactes)", "**Sources** ({scope}, exact quotes)"
)
_NO_SOURCE = Bilingual("**Aucune source**", "**No source**")
_NOT_CITED = Bilingual(" (non citée)", " (not cited)")
_MAX_EXCERPT_LENGTH = 200


@dataclass(frozen=True)
class Link:
    """A marker in the text, by code point, and the source that it stands for."""

    url: str
    title: str
    start_index: int
    end_index: int


def withdrawal(lang: Lang) -> str:
    """Return the line that takes back a text which proved to be the model's reasoning."""
    return f"\n\n{_WITHDRAWN(lang)}\n\n"


def distinct(sources: list[Source]) -> list[Source]:
    """Return the sources with distinct titles and URLs: clients merge those that share one."""
    listed: list[Source] = []
    for source in sources:
        title, url = label(source) or source.url, quote(source.url, safe="%/:?#&=+,;@!$~[]'()*")
        if any(title == other.title for other in listed):
            title = f"{title} ({source.number})"
        if any(url == other.url for other in listed):
            # Browsers ignore what they do not know after `:~:`.
            if ":~:" in url:
                joint = "&"
            elif "#" in url:
                joint = ":~:"
            else:
                joint = "#:~:"
            url = f"{url}{joint}source={source.number}"
        listed.append(replace(source, title=title, url=url))
    return listed


def ending(
    body: str, answer: Answer, sources: list[Source], notices: list[Notice]
) -> tuple[str, list[Link]]:
    """Return what follows the body, and the links of both: the list's first, in number order."""
    lang, scope = answer.lang, _SCOPES[answer.scope](answer.lang)
    numbered = {source.number: source for source in sources}
    inside = [(n, m.start, m.end) for m in find_markers(body) for n in m.numbers if n in numbered]
    cited = {number for number, _, _ in inside}
    text, spans = _RULE, []
    if answer.abstained:
        text += f"{_NO_SOURCE(lang)} ({scope})\n\n"
    if answer.followup:
        text += f"{inline(describe_followup(answer.followup, lang))}\n\n"
    if cited:
        text += f"{(_QUOTES if is_quoted(answer) else _SOURCES)(lang, scope=scope)}\n\n"
        # Open WebUI takes `[3]` for the third source that it was told of: none may be skipped.
        for source in sources[: max(cited)]:
            marker, start = f"[{source.number}]", len(body) + len(text) + len("- ")
            spans.append((source.number, start, start + len(marker)))
            unused = "" if source.number in cited else _NOT_CITED(lang)
            text += f"- {marker} {_link(source)}{unused}\n"
        text += "\n"
    if closest := distinct(closest_passages(answer)):
        text += f"{CLOSEST(lang)}\n\n"
        for source in closest:
            text += f"- {_link(source)} — {inline(shorten(source.text, _MAX_EXCERPT_LENGTH))}\n"
        text += "\n"
    text += "".join(f"> {inline(notice.message)}\n\n" for notice in notices)
    links = [Link(numbered[n].url, numbered[n].title, *span) for n, *span in spans + inside]
    return "" if text == _RULE else text.rstrip(), links


def as_said(reply: str) -> str:
    """What an earlier reply stands by: no failed sentence, no ending, nothing if it abstained."""
    body, _, end = reply.partition(_RULE)
    for lang in LANGUAGES:
        if end.startswith(_NO_SOURCE(lang)):
            return ""
        body = body.rpartition(withdrawal(lang))[2]
    kept, *others = _MARK.split(body)
    failures = set()
    for part in others:
        failures.add(len(kept))
        kept += part
    for piece in reversed(split(kept) if failures else []):
        if not failures.isdisjoint(range(piece.start + 1, piece.end + 1)):
            kept = kept[: piece.start] + kept[piece.end :].lstrip(" ")
    return kept.strip()


def scope_of(reply: str) -> Scope | None:
    """Where an earlier reply says that it searched, if it still has its ending."""
    _, rule, end = reply.rpartition(_RULE)
    lines = end.splitlines() if rule else []
    for lang in LANGUAGES:
        for scope, name in _SCOPES.items():
            titles = [title(lang, scope=name(lang)) for title in (_SOURCES, _QUOTES)]
            if not {*titles, f"{_NO_SOURCE(lang)} ({name(lang)})"}.isdisjoint(lines):
                return scope
    return None


def _link(source: Source) -> str:
    target = source.url.replace("(", "%28").replace(")", "%29")
    return f"[{inline(source.title)}]({target})"
