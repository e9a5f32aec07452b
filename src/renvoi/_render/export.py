"""A thread as a Markdown document that stands alone, with the passages that it cites."""

from collections.abc import Iterator
from itertools import zip_longest

from renvoi._core.types import Answer, Source
from renvoi._store.turns import title_of
from renvoi._text.language import Bilingual
from renvoi._text.markdown import code_block, code_span, inline

from .labels import (
    CLOSEST,
    closest_passages,
    describe_followup,
    is_linkable,
    is_quoted,
    label,
    tally,
    text_with_verdicts,
)

_QUOTED = Bilingual("**Sources** (citations exactes)", "**Sources** (exact quotes)")
_REPLACED = Bilingual(
    "*Réponse remplacée : la question a été reposée ci-dessous.*",
    "*Replaced answer: the question was asked again below.*",
)


def as_markdown(turns: list[Answer], title: str = "") -> str:
    """Return a thread's turns as one Markdown document, under its title if that says more."""
    is_titled = title and turns and title != title_of(turns[0].question)
    blocks = [f"# {inline(title)}"] if is_titled else []
    for turn, following in zip_longest(turns, turns[1:]):
        blocks += _blocks(turn, is_replaced=bool(following and following.question == turn.question))
    return "\n\n".join(blocks)


def _blocks(turn: Answer, *, is_replaced: bool) -> Iterator[str]:
    if turn.question:
        yield f"## {inline(turn.question)}"
    if is_replaced:
        yield _REPLACED(turn.lang)
    if turn.followup:
        yield inline(describe_followup(turn.followup, turn.lang))
    yield text_with_verdicts(turn)
    yield from (f"> {inline(notice.message)}" for notice in turn.notices)
    if cited := [source for source in turn.sources if source.cited]:
        yield _QUOTED(turn.lang) if is_quoted(turn) else f"**Sources** ({tally(turn)[:-1]})"
    for source in cited:
        yield f"\\[{source.number}\\] {_reference(source)}"
        yield code_block(source.text)
    if closest := closest_passages(turn):
        yield CLOSEST(turn.lang)
    for source in closest:
        yield _reference(source)
        yield code_block(source.text)


def _reference(source: Source) -> str:
    link = f"<{source.url}>" if is_linkable(source.url) else source.url and code_span(source.url)
    return f"{inline(label(source))} {link}".rstrip()
