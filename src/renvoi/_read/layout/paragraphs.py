"""Tell where the paragraphs end in lines that follow each other."""

import re
from collections.abc import Iterator
from itertools import pairwise

from renvoi._read.fields import MAX_LABEL_WORDS, split_field
from renvoi._read.plain import BULLET, ends_a_sentence

from .lines import TICKS, has_ticks
from .page import Line
from .style import Style

MAX_CHOICE_LENGTH = 70

_CLAUSE = re.compile(r"\d{1,2}(?:\.\d{1,2})+\.? [A-ZÀ-Ý]|\(?[a-z]\) ")
_CHAPTER_LABEL = re.compile(r"(?:chapitre|chapter|annexe|appendix|partie|part) \w{1,4}", re.I)
_LABEL = re.compile(r"[A-ZÀ-Ý][^:.;!?]{0,50}:(?: |$)")
_SIGNED_FIGURE = re.compile(r"[-–] ?\d[\d ,.]{0,12} ?(?:°|€|%|\$|£|euros?\b)")


def paragraphs_of(lines: list[Line], style: Style) -> Iterator[list[Line]]:
    """The lines of each paragraph."""
    start = 0
    for index in range(1, len(lines) + 1):
        if index == len(lines) or not _goes_on(lines, start, index, style):
            yield lines[start:index]
            start = index


def bullet_of(text: str) -> re.Match[str] | None:
    """The mark that opens a list item. The dash of « – 18 °C » may be a sign, and is none."""
    return None if _SIGNED_FIGURE.match(text) else BULLET.match(text)


def _goes_on(lines: list[Line], start: int, index: int, style: Style) -> bool:
    above, line = lines[index - 1], lines[index]
    step = line.baseline - above.baseline
    if abs(step) < 0.5 * line.size:
        return True
    if style.is_large(above) and _CHAPTER_LABEL.fullmatch(above.text):
        return line.size >= above.size
    if line.text.startswith(TICKS):
        return _is_next_choice(above, line) and step < 2.8 * line.size
    if abs(above.size - line.size) > 0.08 * above.size:
        return False
    if step > (style.leading + 0.25) * line.size:
        return False
    if style.is_code(lines[start]):
        return line.monospace
    if ends_a_sentence(line.text, lines[start].text, above.text):
        return above.bold == line.bold and _is_full(lines, index)
    if bullet_of(line.text) or (above.text.endswith(":") and style.is_code(line)):
        return False
    if _CLAUSE.match(line.text) and above.text.endswith((".", ";", ":", ",")):
        return False
    if _LABEL.match(line.text) and (_LABEL.match(lines[start].text) or split_field(line.text)):
        if _LABEL.match(lines[start].text) or not above.text.split()[-1].islower():
            return False
    elif index == start + 1 and _is_value_under_label(above, line):
        return True
    if line.text[0].islower() or (style.is_large(line) and step > 0):
        return not (split_field(above.text) and split_field(line.text))
    ends_in_figure = above.text[-1] in "0123456789€%" and line.text[0].isupper()
    if index == start + 1 and ends_in_figure and split_field(above.text):
        return False
    return above.bold == line.bold and _is_full(lines, index)


def _is_next_choice(above: Line, line: Line) -> bool:
    """Short choices stay together, with their question: one alone says too little."""
    if above.text.endswith((":", "?")) and not has_ticks(above.text):
        return True
    is_short = max(len(above.text), len(line.text)) < MAX_CHOICE_LENGTH
    return is_short and has_ticks(above.text) and abs(_first_tick(above) - line.left) < line.size


def _first_tick(line: Line) -> float:
    return next(w.left for phrase in line.phrases for w in phrase.words if has_ticks(w.text))


def _is_value_under_label(label: Line, value: Line) -> bool:
    is_label = label.text.endswith(":") and label.text.count(" ") <= MAX_LABEL_WORDS
    return is_label and len(value.text) < 50 and not value.text.endswith((":", ".", ","))


def _is_full(lines: list[Line], index: int) -> bool:
    """Whether the line before `index` stops only because the next word would not have fitted."""
    above, line = lines[index - 1], lines[index]
    nearby = lines[max(0, index - 3) : index + 2]
    margin = max(other.right for other in nearby if other.left <= above.right)
    word = (len(line.text.split()[0]) + 2) * 0.6 * line.size
    is_tabbed = any(b.left - a.right > 4 * line.size for a, b in pairwise(above.phrases))
    return margin - above.right < word and not is_tabbed
