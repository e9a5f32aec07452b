"""Sentence boundaries in French and English prose."""

import re

from .spelling import fold, wordset

Span = tuple[int, int]

_END = re.compile(r"""(?<![.!?…])([.!?…]++)(?:\s?[»”)]|["'’])*+(?:\[\d{1,3}\])*+(\s++)(?=\S)""")
_LAST_WORD = re.compile(r"[\w.-]*$")
_INITIALS = re.compile(r"(?:[^\W\d]\.-?)*[^\W\d]")
_NUMBERING = re.compile(r"\d{1,2}(?:\.\d+)*")
_ABBREVIATIONS = wordset("""
    al apr art av bd cf ch chap dr eg env ex fig ie mgr mlle mm mme mmes mr mrs ms pp pr prof ref
    resp st ste tel vol vs
""")


def sentences(text: str) -> list[Span]:
    """The spans of a paragraph's sentences, in order, without the white space around them."""
    spans: list[Span] = []
    start = len(text) - len(text.lstrip())
    for end in _END.finditer(text):
        if _closes(text, start, end):
            spans.append((start, end.start(2)))
            start = end.end()
    if start < (stop := len(text.rstrip())):
        spans.append((start, stop))
    return spans


def _closes(text: str, start: int, end: re.Match[str]) -> bool:
    following = text[end.end() : end.end() + 40].split()[0]
    if following[0] in ",;:)»":
        return False
    last = _LAST_WORD.search(text[max(start, end.start() - 24) : end.start()])
    word = last[0] if last else ""
    if end[1] != ".":
        return not following[0].islower()
    if word == "mm" or word.endswith("J.-C") or word == "etc":
        return following[0].isupper()
    if fold(word) in _ABBREVIATIONS or _INITIALS.fullmatch(word):
        return False
    if fold(word) == "no" and following[0].isdigit():
        return False
    # A sentence may start in lower case: manuals open many with the name of a command.
    return not (start + len(word) == end.start() and _NUMBERING.fullmatch(word))
