"""Citation markers, in the forms that models write them, and what only looks like one."""

import re
from dataclasses import dataclass

_MAX_RANGE_LENGTH = 50

_NOT_PROSE = re.compile(
    r"""
      ^[ \t>]*+(?P<fence>`{3,}+|~{3,}+)[^`\n]*+$ .*? (?:^[ \t>]*+(?P=fence)[`~]*[ \t\r]*$|\Z)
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
# The start of code, maths or a marker whose end may be still to come.
_UNCLOSED = re.compile(
    r"""(?: `[^\n]{0,1000}+ | \$\$[^$]{0,1000}+ | (?<![\\\w$])\$(?![\s$\d.,;)])[^$\n]{0,300}+
    | \\[(\[].{0,300}+ | [\[【［(]?[\[【［][^\]】］\n]{0,80}+ | \([Ss]ource[^()\n]{0,44}+ )\Z""",
    re.VERBOSE | re.DOTALL,
)
REASONING_START = re.compile(r"<(?:think|thinking|reasoning)>|\[THINK\]", re.IGNORECASE)
# Some chat templates open the reasoning in the prompt, so that only its end is in the answer.
REASONING_END = re.compile(r"</(?:think|thinking|reasoning)>|\[/THINK\]", re.IGNORECASE)

LIST_TITLE = re.compile(
    r"^[ \t#*_>-]*+(?:sources?|r[eé]f[eé]rences?|citations?|bibliograph(?:ie|y)|notes|footnotes)"
    r"(?: (?:cit[eé]es?|utilis[eé]es?|consult[eé]es?|cited|used))?[ \t*_]*+(?::[ \t*_]*+)?$",
    re.IGNORECASE,
)
LIST_ENTRY = re.compile(r"[ \t]*+(?:[-*•][ \t]*+)?[*_]*+(?:[\[【]\^?\d+[\]】]|\d+[.)])")
DEFINITION = re.compile(r"[ \t]*+\[\^?\d+\](?::|[ \t]+<?https?://)")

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

_PLACEHOLDER = re.compile(
    r"""(?<!\\)(?:
      \[?[\[【]\^?[ ]?(?:
          (?:sources?|src|r[eé]f(?:[eé]rence)?s?|citations?|cite)\.?
          (?:[ ]?:?[ ](?:[nx?]|needed|required|missing|unknown|n[eé]cessaires?|requises?
            |manquantes?|inconnues?|souhait[eé]es?|(?:non|not|à)[ ]\w{1,20}+))?
        | (?:sans|aucune|no)[ ]source | num[eé]ro(?:[ ]de(?:[ ]la)?[ ]source)?
        | (?<!\w\[)[nx] | \?{1,3}
      )[ ]?[\]】]\]?+(?!\([^\s()]|:[ ]+<?https?:)
    | (?<!\])\((?:sources?|source[ ]non[ ]\w{1,20}+|citation[ ]needed)\)
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_BEFORE_TASK_BOX = re.compile(r"^[ \t>]*+(?:[-*+]|\d{1,3}[.)])[ \t]++(?=\[[xX]\])", re.MULTILINE)


@dataclass(frozen=True)
class Marker:
    """A citation such as `[1, 2]`: its span, and the sources that it names."""

    start: int
    end: int
    numbers: tuple[int, ...]


def find_markers(text: str) -> list[Marker]:
    """The markers of an answer, outside code, maths, reasoning and its own list of sources."""
    prose = prose_of(text)
    found = []
    for bracket in _BRACKET.finditer(prose):
        indexes = _INDEXED_NAME.search(prose[max(0, bracket.start() - 30) : bracket.start()])
        if (numbers := _numbers(_inside(bracket))) and not indexes:
            found.append(Marker(bracket.start(), bracket.end(), numbers))
    return found


def find_placeholders(text: str) -> list[Marker]:
    """What a model wrote in place of a number, such as `[source]` or `[réf. nécessaire]`."""
    prose = prose_of(text)
    boxes = {bullet.end() for bullet in _BEFORE_TASK_BOX.finditer(prose)}
    return [
        Marker(found.start(), found.end(), ())
        for found in _PLACEHOLDER.finditer(prose)
        if found.start() not in boxes
    ]


def mask(text: str, cited: str) -> str:
    """The text with a capital written over code, maths and links, and `cited` over citations."""
    masked = list(_NOT_PROSE.sub(lambda found: "X" * len(found[0]), text))
    for bracket in _BRACKET.finditer("".join(masked)):
        if "](" in bracket[0]:
            masked[bracket.start() : bracket.end()] = "X" * len(bracket[0])
    for marker in find_markers(text) + find_placeholders(text):
        masked[marker.start : marker.end] = cited * (marker.end - marker.start)
    return "".join(masked)


def settled(masked: str) -> str:
    """The start of a masked text that would be masked no differently if the text went on."""
    unclosed = _UNCLOSED.search(masked, max(0, len(masked) - 1002))
    return masked[: unclosed.start()] if unclosed else masked


def strip_markers(text: str) -> str:
    """Return a text without its citation markers."""
    kept, position = [], 0
    for marker in find_markers(text):
        kept.append(text[position : marker.start].rstrip(" \u00a0\u202f"))
        position = marker.end
    return "".join([*kept, text[position:]])


def defuse_markers(text: str, *, keep_indexes: bool = False) -> str:
    """Put in parentheses what a model could take for a source's number; at need, not `argv[1]`."""

    def defused(bracket: re.Match[str]) -> str:
        inside = _inside(bracket)
        is_index = keep_indexes and text[bracket.start() - 1 : bracket.start()].isalpha()
        return f"({inside})" if _numbers(inside) and not is_index else bracket[0]

    return _BRACKET.sub(defused, text)


def prose_of(text: str) -> str:
    """The text with all that cannot cite blanked out, so that offsets still hold."""
    prose = _NOT_PROSE.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text)
    reasoning = max((end.end() for end in REASONING_END.finditer(prose)), default=0)
    lines = (" " * reasoning + prose[reasoning:]).split("\n")
    listing = False
    for index, line in enumerate(lines):
        if LIST_TITLE.match(line.rstrip()):
            listing = True
        elif DEFINITION.match(line) or (listing and LIST_ENTRY.match(line)):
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
        if not 0 <= last - first <= _MAX_RANGE_LENGTH:
            return ()
        numbers.extend(range(first, last + 1))
    return tuple(numbers)
