"""Lay quotes out as Markdown, each with its marker and its exact span."""

import re
from collections.abc import Iterable
from dataclasses import replace

from .._check.reasons import EXACT_QUOTE, NO_CLAIM
from .._text.language import Lang
from .._text.markdown import code_block, code_span, inline
from .._types import FAILED, Answer, Citation, Sentence
from .units import Unit

LONGEST_ANSWER = 700

_CODE_ALONE = re.compile(r"`[^`]*` \[\d+\]")

Draft = tuple[str, list[Sentence]]


def compose(units: Iterable[Unit], lang: Lang) -> Draft:
    """Sources come in the order of their first unit, and their units in reading order."""
    chosen = list(dict.fromkeys(units))
    order = list(dict.fromkeys(unit.source for unit in chosen))
    chosen.sort(key=lambda unit: (order.index(unit.source), unit.start))
    text, sentences = "", []
    for previous, unit in zip([None, *chosen], chosen, strict=False):
        text += _joint(previous, unit)
        written = _written(unit)
        citation = Citation(unit.source, unit.text, unit.start, unit.end)
        span = len(text), len(text) + len(written)
        sentences.append(Sentence(written, *span, "supported", EXACT_QUOTE(lang), [citation]))
        text += written
    return text, sentences


def fits(units: Iterable[Unit], limit: int = LONGEST_ANSWER) -> bool:
    return len(compose(units, "fr")[0]) <= limit


def remark(text: str, lang: Lang) -> Draft:
    """Renvoi's own words, which cite nothing."""
    return text, [Sentence(text, 0, len(text), "unchecked", NO_CLAIM(lang), [])]


def again(answer: Answer, *, shorter: bool) -> Draft:
    """What did not fail of an answer; if `shorter`, up to the first sentence that stands alone."""
    text, position = "", 0
    kept: list[Sentence] = []
    for sentence in answer.sentences:
        before, position = answer.text[position : sentence.start], sentence.end
        if sentence.verdict in FAILED:
            continue
        text = (text + before).lstrip() + sentence.text
        kept.append(replace(sentence, start=len(text) - len(sentence.text), end=len(text)))
        announces = any(citation.quote.endswith(":") for citation in sentence.citations)
        is_label = len(kept) == 1 and _CODE_ALONE.fullmatch(sentence.text)
        if shorter and not announces and not is_label:
            break
    return text, kept


def _joint(previous: Unit | None, unit: Unit) -> str:
    bullet = "- " if unit.kind in ("item", "row") else ""
    if previous is None:
        return bullet
    same_source = previous.source == unit.source
    if same_source and previous.block == unit.block and unit.kind != "code":
        return " " if unit.start - previous.end < 4 else " … "
    return ("\n" if same_source and bullet and previous.kind == unit.kind else "\n\n") + bullet


def _written(unit: Unit) -> str:
    marker = f"[{unit.source}]"
    text = unit.text + " …" * unit.cut
    if unit.kind == "code" and "\n" in text:
        return f"{code_block(text)}\n{marker}"
    return f"{code_span(text) if unit.kind in ('code', 'term') else inline(text)} {marker}"
