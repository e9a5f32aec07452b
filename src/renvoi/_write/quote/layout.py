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
    items of a list are left out, `…` says so.
    """
    chosen = list(dict.fromkeys(snippets))
    order = list(dict.fromkeys(snippet.source for snippet in chosen))
    chosen.sort(key=lambda snippet: (order.index(snippet.source), snippet.start))
    text, sentences = "", []
    if caption:
        is_list = chosen[0].kind in ("item", "row") and len(chosen) > 1
        text = caption + ("\n" if is_list else " ")
    for previous, snippet, following in zip(
        [None, *chosen], chosen, [*chosen[1:], None], strict=False
    ):
        if previous or not text.endswith(" "):
            text += _joint(previous, snippet)
        written = _written(snippet, is_cut=snippet.cut or _cuts_a_list(chosen, snippet, following))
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
    if previous.is_beside(snippet) and snippet.kind != "code":
        return " " if snippet.start - previous.end < 4 else " … "
    is_one_list = bullet and previous.kind == snippet.kind
    gap = "\n" if is_one_list and previous.passage.document == snippet.passage.document else "\n\n"
    if previous.source == snippet.source and _skips_steps(previous, snippet):
        return f"{gap}- …\n{bullet}" if bullet else f"{gap}…{gap}"
    return gap + bullet


def _skips_steps(previous: Snippet, snippet: Snippet) -> bool:
    """Whether items of a list, or commands, lie between two snippets of a passage."""
    between = snippet.passage.parts[previous.block + 1 : snippet.block]
    return any(part.kind in ("item", "code") for part in between)


def _cuts_a_list(chosen: list[Snippet], snippet: Snippet, following: Snippet | None) -> bool:
    """Whether a list that is quoted as a list goes on after a snippet, which is its last here."""
    if snippet.kind != "item" or (following and following.source == snippet.source):
        return False
    is_list = any(
        other.source == snippet.source and other.block < snippet.block for other in chosen
    )
    after = snippet.passage.parts[snippet.block + 1 :]
    return is_list and bool(after) and after[0].kind == "item"


def _written(snippet: Snippet, *, is_cut: bool) -> str:
    marker = f"[{snippet.source}]"
    text = f"{snippet.text} …" if is_cut else snippet.text
    if snippet.kind == "code" and "\n" in text:
        return f"{code_block(text)}\n{marker}"
    return f"{code_span(text) if snippet.kind in ('code', 'term') else inline(text)} {marker}"
