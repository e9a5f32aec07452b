"""Lay quotes out as Markdown, each with its marker and its exact span."""

from collections.abc import Iterable
from dataclasses import replace

from renvoi._core.drafts import Draft
from renvoi._core.reasons import EXACT_QUOTE
from renvoi._core.types import Citation, Sentence
from renvoi._text.language import Lang
from renvoi._text.markdown import code_block, code_span, inline

from .snippets import Snippet

MAX_ANSWER_CHARS = 700


def lay_out_quotes(snippets: Iterable[Snippet], lang: Lang, caption: str = "") -> Draft:
    """Return snippets as an answer, after a `caption` in Markdown.

    Sources come in the order of their first snippet, and their snippets in reading order. Where
    items of a list are left out, a line says so.
    """
    chosen = list(dict.fromkeys(snippets))
    order = list(dict.fromkeys(snippet.source for snippet in chosen))
    chosen.sort(key=lambda snippet: (order.index(snippet.source), snippet.start))
    text, sentences = "", []
    if caption:
        is_alone = len({snippet.block for snippet in chosen}) == 1
        text = caption + (" " if is_alone or chosen[0].kind not in ("item", "row") else "\n")
    for previous, snippet in zip([None, *chosen], chosen, strict=False):
        if not text.endswith(" "):
            text += _joint(previous, snippet)
        written = _written(snippet)
        citation = Citation(snippet.source, snippet.text, snippet.start, snippet.end)
        span = len(text), len(text) + len(written)
        sentences.append(Sentence(written, *span, "supported", EXACT_QUOTE(lang), [citation]))
        text += written
    return Draft(text, sentences)


def join_drafts(drafts: Iterable[Draft]) -> Draft:
    """Return drafts as the paragraphs of one."""
    text, sentences = "", []
    for draft in drafts:
        text += "\n\n" if text else ""
        shift = len(text)
        text += draft.text
        sentences += [replace(s, start=s.start + shift, end=s.end + shift) for s in draft.sentences]
    return Draft(text, sentences)


def fits(snippets: Iterable[Snippet], limit: int = MAX_ANSWER_CHARS) -> bool:
    """Whether these snippets, once laid out, make an answer that is short enough."""
    return len(lay_out_quotes(snippets, "fr").text) <= limit


def _joint(previous: Snippet | None, snippet: Snippet) -> str:
    bullet = "- " if snippet.kind in ("item", "row") else ""
    if previous is None:
        return bullet
    same_source = previous.source == snippet.source
    same_document = previous.passage.document == snippet.passage.document
    if same_source and previous.block == snippet.block and snippet.kind != "code":
        return " " if snippet.start - previous.end < 4 else " … "
    return ("\n" if same_document and bullet and previous.kind == snippet.kind else "\n\n") + bullet


def _written(snippet: Snippet) -> str:
    marker = f"[{snippet.source}]"
    text = f"{snippet.text} …" if snippet.cut else snippet.text
    if snippet.kind == "code" and "\n" in text:
        return f"{code_block(text)}\n{marker}"
    return f"{code_span(text) if snippet.kind in ('code', 'term') else inline(text)} {marker}"
