"""Citation markers, in the forms that models write them, and what only looks like one."""

import re
from dataclasses import dataclass

_LONGEST_RANGE = 50

_NOT_PROSE = re.compile(
    r"""
      ^[ \t>]*+(?P<fence>`{3,}+|~{3,}+)[^`\n]*+$ .*? (?:^[ \t>]*+(?P=fence)[`~]*[ \t]*$|\Z)
    | <(?P<tag>think|thinking|reasoning)> .*? (?:</(?P=tag)>|\Z)
    | \[THINK\] .*? (?:\[/THINK\]|\Z)
    | (?<![`\\])(?P<ticks>`{1,8}+)(?!`) [^\n]{1,1000}? (?<!`)(?P=ticks)(?!`)
    | \$\$ [^$]{1,1000}+ \$\$
    | (?<![\\\w$])\$(?![\s$\d.,;)\[]) [^$\n]{1,300}+ (?<!\s)\$(?!\d)
    | (?<![\\\w$])\$\[ [^$\n]{1,300}+ (?<!\s)\$(?!\d)
    | \\\( [^\n]{1,300}? \\\)
    | \\\[ .{1,300}? \\\]
    | https?://[^\s)\]]*?[=?&/][^\s)\[\]]*+\[\d*\]=[^\s)]*+
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL | re.IGNORECASE,
)
# Some chat templates open the reasoning in the prompt, so that only its end is in the answer.
_REASONING_END = re.compile(r"</(?:think|thinking|reasoning)>|\[/THINK\]", re.IGNORECASE)

_LIST_TITLE = re.compile(
    r"^[ \t#*_>-]*+(?:sources?|r[eé]f[eé]rences?|citations?|bibliograph(?:ie|y)|notes|footnotes)"
    r"(?: (?:cit[eé]es?|utilis[eé]es?|consult[eé]es?|cited|used))?[ \t*_]*+(?::[ \t*_]*+)?$",
    re.IGNORECASE,
)
_LIST_ENTRY = re.compile(r"[ \t]*+(?:[-*•][ \t]*+)?[*_]*+(?:[\[【]\^?\d+[\]】]|\d+[.)])")
_DEFINITION = re.compile(r"[ \t]*+\[\^?\d+\](?::|[ \t]+<?https?://)")

_BRACKET = re.compile(
    r"(?<!\\)(?:\((?P<named>[Ss]ources? ?:? ?\d[^()\n]{0,40})\)"
    r"|\[\[(?P<double>[^\[\]\n]{1,80})\]\]|[\[【［](?P<single>[^\[\]【】［］\n]{1,80})[\]】］])"
    r"(?:\((?:[a-z]+:|[#/]|www\.)(?:[^\s()]|\([^\s()]*+\)){0,2000}+(?: \"[^\"\n]*+\")?\))?"
)
_LABEL = r"(?:(?:sources?|src|docs?|documents?|r[eé]f(?:[eé]rence)?s?|cit(?:e|ation)|web|s)\.?)"
_ITEM = re.compile(
    rf"\^?(?:{_LABEL}[ :_]*)?(?:n[°o] ?|#)?(\d{{1,3}})(?: ?(?:[-–—‑]|à|to) ?(\d{{1,3}}))?\^?",
    re.IGNORECASE,
)
_LOCATOR = re.compile(
    r"(?:†|(?<=\d):\d+†|[,:]? ?(?:\b(?:pp?|pages?|ch|chap|chapitre|chapter|sec|section|art|article"
    r"|para?|al|fig|l|lignes?|lines?)\b\.?|§) ?\d)[^;]*",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(r"(?:, ?)?\b(?:et|and)\b|[,;，、&]")
# `argv[1]` may be a word and its marker, but `sys.argv[1]` and `row_ids[1]` are code.
_INDEXED_NAME = re.compile(r"(?:[a-z]{2}\.|[a-z]_)[a-z]{2,}$")


@dataclass(frozen=True)
class Marker:
    start: int
    end: int
    numbers: tuple[int, ...]


def find_markers(text: str) -> list[Marker]:
    """The markers of an answer, outside code, maths, reasoning and its own list of sources."""
    prose = _prose(text)
    found = []
    for bracket in _BRACKET.finditer(prose):
        indexes = _INDEXED_NAME.search(prose[max(0, bracket.start() - 30) : bracket.start()])
        if (numbers := _numbers(_inside(bracket))) and not indexes:
            found.append(Marker(bracket.start(), bracket.end(), numbers))
    return found


def strip_markers(text: str) -> str:
    kept, position = [], 0
    for marker in find_markers(text):
        kept.append(text[position : marker.start].rstrip(" \u00a0\u202f"))
        position = marker.end
    return "".join([*kept, text[position:]])


def defuse_markers(text: str) -> str:
    """Put in parentheses whatever a model could take for the number of a source."""

    def defused(bracket: re.Match[str]) -> str:
        inside = _inside(bracket)
        return f"({inside})" if _numbers(inside) else bracket[0]

    return _BRACKET.sub(defused, text)


def _prose(text: str) -> str:
    """The text with all that cannot cite blanked out, so that offsets still hold."""
    prose = _NOT_PROSE.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text)
    reasoning = max((end.end() for end in _REASONING_END.finditer(prose)), default=0)
    lines = (" " * reasoning + prose[reasoning:]).split("\n")
    listing = False
    for index, line in enumerate(lines):
        if _LIST_TITLE.match(line.rstrip()):
            listing = True
        elif _DEFINITION.match(line) or (listing and _LIST_ENTRY.match(line)):
            lines[index] = " " * len(line)
        elif line.strip() and not line.startswith((" ", "\t")):
            listing = False
    return "\n".join(lines)


def _inside(bracket: re.Match[str]) -> str:
    return bracket["double"] or bracket["single"] or bracket["named"]


def _numbers(inside: str) -> tuple[int, ...]:
    numbers: list[int] = []
    for part in _SEPARATOR.split(_LOCATOR.sub("", inside)):
        item = _ITEM.fullmatch(part.strip().strip("*_"))
        if item is None:
            return ()
        first, last = int(item[1]), int(item[2] or item[1])
        if not 0 <= last - first <= _LONGEST_RANGE:
            return ()
        numbers.extend(range(first, last + 1))
    return tuple(numbers)
