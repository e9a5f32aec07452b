"""Whether an answer to a question on papers is right. data/papers/README.md gives the rules."""

import re
from typing import Literal

from renvoi._text.spelling import fold
from scripts.evaluate.data import Row

# `wrong` is any answer that is given and is not right, even to an unanswerable question.
Outcome = Literal["right", "declined", "wrong"]

MAX_ANSWER_CHARS = 700


def outcome_of(turn: Row, text: str, *, abstained: bool) -> Outcome:
    """Judge the answer to a turn."""
    if turn.get("decline"):
        return "right" if abstained else "wrong"
    if abstained:
        return "declined"
    if len(text) > MAX_ANSWER_CHARS:
        return "wrong"
    if turn["kind"] == "amended":
        text = text.partition("\n\n")[0]
    text = comparable(text)
    is_complete = all(any(contains(text, form) for form in forms) for forms in turn["must"])
    is_mixed = any(contains(text, unwanted) for unwanted in turn.get("must_not", []))
    return "right" if is_complete and not is_mixed else "wrong"


def comparable(text: str) -> str:
    """A text without its case, accents and markers, and with one spelling for each number."""
    text = " ".join(re.sub(r"\[\d+\]", " ", fold(text).replace("\\", "")).split())
    text = re.sub(r"(?<=\d) (?=%|\d{3}\b)", "", text)
    text = re.sub(r"(?<=\d)(?<!\b0),(?=\d{3}\b)", "", text)
    return re.sub(r"(?<=\d)[,.](\d+)", _without_trailing_zeros, text)


def contains(text: str, wanted: str) -> bool:
    """Whether a `comparable` text holds a string. A number only matches whole."""
    wanted = comparable(wanted)
    pattern = re.escape(wanted)
    if wanted[0].isdigit():
        pattern = r"(?<!\d)(?<!\d\.)" + pattern
    elif wanted[0].isalpha():
        pattern = "(?<![a-z])" + pattern
    if wanted[-1].isdigit():
        pattern += r"(?!\.?\d)"
    return re.search(pattern, text) is not None


def _without_trailing_zeros(decimals: re.Match[str]) -> str:
    digits = decimals[1].rstrip("0")
    return f".{digits}" if digits else ""
