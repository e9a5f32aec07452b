"""Choose the sources that a sentence should cite, and write its markers accordingly."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from renvoi._text.markers import Marker

from .verdicts import Assessment

Assess = Callable[[Collection[int]], Assessment]

_CLOSING = re.compile(r"(?:\s*+\||\s?[.!…:;,]++)?$")


def settle(assess: Assess, cited: Sequence[int], every: Sequence[int]) -> Assessment:
    """The assessment against the cited sources, or against others if only they support it."""
    first = assess(cited) if cited else None
    if first and first.verdict == "supported":
        return _with_those_that_agree(first, assess, cited)
    if first and (first.is_final or len(cited) == len(every)):
        return first
    wider = assess(every)
    if wider.verdict != "supported":
        tells_more = first and first.verdict == "unsupported" and wider.verdict == "contradicted"
        return wider if tells_more or not (first and first.lines) else first
    alone = (assess([number]) for number in wider.sources if len(wider.sources) > 1)
    wider = next((assessment for assessment in alone if assessment.verdict == "supported"), wider)
    return wider if first is None or _overrules(wider, first, cited) else first


def _overrules(wider: Assessment, first: Assessment, cited: Sequence[int]) -> bool:
    """A second try must not get a false sentence through by luck, or by stitching sources."""
    if not set(cited).isdisjoint(wider.sources):
        return first.verdict == "partial" and not wider.doubtful
    return first.verdict == "unsupported" or not wider.doubtful


def _with_those_that_agree(found: Assessment, assess: Assess, cited: Sequence[int]) -> Assessment:
    """A second source that says the same, or half of it, is worth its citation."""
    others = [assess([number]) for number in cited if number not in found.sources]
    agreeing = [other for other in others if other.verdict in ("supported", "partial")]
    return replace(
        found, lines=found.lines + [line for assessment in agreeing for line in assessment.lines]
    )


def with_markers(sentence: str, markers: Sequence[Marker], numbers: Collection[int]) -> str:
    """The sentence citing exactly these numbers. Markers that were right stay as written."""
    new = unmarked(numbers, markers)
    if not markers:
        closing = _CLOSING.search(sentence, max(0, len(sentence) - 40))
        end = closing.start() if closing else len(sentence)
        return f"{sentence[:end]} {format_markers(new)}{sentence[end:]}" if new else sentence
    wrong = [m for m in markers if not m.numbers or not set(m.numbers) <= set(numbers)]
    host = (wrong or markers)[-1]
    for marker in reversed(markers):
        before, after = sentence[: marker.start], sentence[marker.end :]
        kept = format_markers([number for number in marker.numbers if number in numbers])
        text = kept if marker in wrong else sentence[marker.start : marker.end]
        if marker == host:
            text += format_markers(new)
        if not text and after[:1] not in ("[", "【"):
            before = re.sub(r"(?<=[\]】]),$", "", before.rstrip(" \u00a0\u202f"))
        sentence = before + text + after
    return sentence.strip()


def unmarked(numbers: Collection[int], markers: Sequence[Marker]) -> list[int]:
    """Return those of the numbers that no marker cites yet."""
    return sorted(set(numbers).difference(*(marker.numbers for marker in markers)))


def format_markers(numbers: Sequence[int]) -> str:
    """Write source numbers as `[1][2]`."""
    return "".join(f"[{number}]" for number in numbers)
