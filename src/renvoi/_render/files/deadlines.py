"""The deadlines of an answer: the items of a list that start with a full date in bold."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from itertools import takewhile
from uuid import NAMESPACE_URL, uuid5

from renvoi._core.types import Answer
from renvoi._text.spelling import one_line
from renvoi._text.values import parse_value

from .blocks import Block, body_of, notes_of, text_of

_SEPARATORS = " \u00a0\u202f:,–—-"


@dataclass(frozen=True)
class Deadline:
    """A day, what is due, and its `details`: the working and the sources."""

    uid: str
    day: date
    summary: str
    details: list[str]


def deadlines_of(answer: Answer) -> list[Deadline]:
    """Return an answer's deadlines. Each has the same `uid` in any answer that gives it."""
    if "**" not in answer.text and "__" not in answer.text:
        return []
    blocks, deadlines, seen = body_of(answer), [], Counter[str]()
    for index, block in enumerate(blocks):
        runs = [run for run in block.runs if run.text]
        bold = list(takewhile(lambda run: "strong" in run.styles, runs))
        value = parse_value(text_of(bold).strip(_SEPARATORS), answer.lang)
        if block.kind != "item" or value.type != "date":
            continue
        inside = _inside(blocks, index)
        every_run = [*runs, *(run for each in inside for run in each.runs)]
        summary = one_line(text_of(runs[len(bold) :])).lstrip(_SEPARATORS)
        # The wording may change, as « dans 12 jours » does; the quote behind it does not.
        proof = next((run.proof for run in every_run if run.proof), summary)
        key = f"renvoi:{value.normal}:{proof}"
        seen[key] += 1
        uid = str(uuid5(NAMESPACE_URL, f"{key}:{seen[key]}"))
        details = [summary, *(text_of(each.runs) for each in inside), *notes_of(every_run)]
        details = list(filter(None, details)) or [value.normal]
        deadlines.append(Deadline(uid, date.fromisoformat(value.normal), details[0], details))
    return deadlines


def _inside(blocks: list[Block], index: int) -> list[Block]:
    """The further paragraphs and the lists of an item."""
    level, inside = blocks[index].level, []
    for position in range(index + 1, len(blocks)):
        block = blocks[position]
        is_next_item = block.kind == "item" and block.level == level
        if block.kind == "heading" or block.level < level or is_next_item:
            break
        inside.append(block)
    return inside
