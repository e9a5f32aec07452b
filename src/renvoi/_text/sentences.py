"""Sentence boundaries in French and English prose."""

import re

from .spelling import fold, wordset

Span = tuple[int, int]

# Written over a citation marker by whoever has parsed it. Clean text never holds this character.
CITED = "\x01"

_END = re.compile(
    rf"""(?<![.!?…(])([.!?…]++)
    (?:\s?[»”)] | ["'’*_] | \[\d{{1,3}}\] | [\s,;]{{0,40}}+\(?{CITED}++(?:\s?[.!?…]++)?)*+
    (\s++)(?=\S)""",
    re.VERBOSE,
)
_LAST_WORD = re.compile(r"(?<![\w.-])[\w.-]*+$")
_NEXT_WORDS = re.compile(r"[«“\"*_\s]*+(\w*+)([.'’-]?)\s*+(\S?)")
_INITIALS = re.compile(r"(?:[^\W\d]\.-?)*[^\W\d]|[A-Z]-[A-Z]|Ph\.D")
_NUMBERING = re.compile(r"\d{1,2}(?:\.\d+)*")

# These announce what follows them, so they do not end a sentence.
_TITLES = wordset("""
    apr av bd c.-a-d c-a-d cf ch chap dr e.g eg ex fig i.e ie mgr mlle mlles mm mme mmes mr mrs mt
    pp pr ref resp ste vs
""")
# These end one only before a word that opens sentences.
_ABBREVIATIONS = wordset("al cass cie co corp env gov inc jr ltd ms prof sen sr st tel")
# These end one before any capital.
_TRAILING = wordset("""
    approx aug avr civ coll crim dec dept ed etc feb fev fevr hab ibid jan janv juil juill max min
    nov oct sep sept suiv trad
""")
# Nouns that a letter completes: it is then no one's initial.
_LETTERED = wordset("""
    annexe appendix categorie category classe hepatite hepatitis langage lettre permis plan rayons
    serie type vitamin vitamine vitamines
""")
_OPENERS = wordset("""
    a ainsi alors apres au aucun aucune aujourd aussi autrement aux avant avec bien c ca car ce ceci
    cela celle celles celui cependant certaines certains ces cet cette ceux chaque comme dans depuis
    donc elle elles en enfin ensuite et il ils j je leur leurs lors lorsque mais malgre meme
    neanmoins nous on or par parmi pendant plusieurs pour pourtant puis quand quant sa sans selon
    ses si sous son sur tous tout toute toutefois toutes un une vous
    after also although an and as at because both but by during each for from he her his however if
    in it its many most she since some that the their then there these they this those thus today
    we when while with you
""")
# These open sentences, and surnames too: « J. Le Goff ».
_PARTICLES = wordset("d de des du l la le les")
_LEANS_BACK = re.compile(
    r"(?:\w+, )?(?:C['’]est|Ils?(?! (?:y|faut|existe|suffit|est \w+ d))|Elles?"
    r"|Ce(?:t|tte|s|la|ci|lui-ci|lle-ci)?|Son|Sa|Ses|Leurs?|Mais|Sinon|Ainsi|Donc|Puis|Ensuite"
    r"|(?:Dans|Pour|Avec|In|For|With) (?:ce|cet|cette|ces|cela|this|that)|On y|En effet|Toutefois"
    r"|Cependant|Par exemple|For example|However|If (?:set|so|not|true|false)"
    r"|It(?! is \w+ (?:to|that))|Its|They|Their"
    r"|He|She|His|Her|This|These|That|Those|Such|But|Otherwise|Then|Instead)\b(?!-)",
    re.IGNORECASE,
)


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


def pieces(text: str, start: int, end: int, limit: int) -> list[Span]:
    """A span of a text, cut between words into spans of at most `limit` characters."""
    spans = []
    while end - start > limit:
        breaks = (text.rfind(mark, start + limit // 2, start + limit) for mark in ("\n", "; ", " "))
        stop = next((found for found in breaks if found > 0), start + limit)
        spans.append((start, start + len(text[start:stop].rstrip())))
        start = stop
        while start < end and text[start] in "; \n":
            start += 1
    return [(a, b) for a, b in (*spans, (start, end)) if text[a:b].strip()]


def leans_back(sentence: str) -> bool:
    """Whether a sentence opens on a word that ties it to the one before."""
    return bool(_LEANS_BACK.match(sentence))


def _closes(text: str, start: int, end: re.Match[str]) -> bool:
    after = text[end.end() : end.end() + 40]
    first = (after.lstrip("*_") or after)[0]
    if first in ",;:)»":
        return False
    if first.islower() and any(closer in end[0] for closer in '»”"*'):
        return False
    if end[1] != ".":
        return not first.islower()
    before = text[max(start, end.start() - 40) : end.start()]
    last = _LAST_WORD.search(before)
    word = last[0] if last else ""
    before = before.removesuffix(word).rstrip("*_")
    closes = _abbreviation_closes(before, word.lstrip("_"), first, after)
    if closes is None:
        # A sentence may start in lower case: manuals open many with the name of a command.
        return bool(before) or not _NUMBERING.fullmatch(word)
    return closes or (CITED in end[0] and not first.islower())


def _abbreviation_closes(before: str, word: str, first: str, after: str) -> bool | None:
    """Whether the dot of an abbreviation is a full stop too; None if the word is no such thing."""
    folded = fold(word)
    if word == "mm" or word.endswith(("J.-C", "J-C")) or folded in _TRAILING:
        return first.isupper()
    if folded in _TITLES or (folded == "no" and first.isdigit()):
        return False
    if folded in ("art", "vol"):
        # As abbreviations they take a number: « art. L. 121-1 », « vol. II ».
        return _opens(after) or (
            first.isupper() and after[1:2].islower() and "Premier" not in after
        )
    if folded in _ABBREVIATIONS:
        return _opens(after)
    if not _INITIALS.fullmatch(word):
        return None
    previous = fold("".join(before.replace("’", " ").replace("'", " ").split()[-1:]))
    if len(word) > 1:
        return _opens(after)
    if not previous or previous[-1] in ":;(":
        return False
    unit = previous.endswith("°") or (word.islower() and word not in "cpv")
    if unit or previous in _LETTERED:
        return first.isupper()
    return word != "M" and _opens(after)


def _opens(after: str) -> bool:
    """Whether the text starts with a capitalised word that is hardly ever a name."""
    found = _NEXT_WORDS.match(after)
    if not found or not found[1].istitle() or found[2] == ".":
        return False
    if fold(found[1]) in _PARTICLES:
        return found[3].islower() or found[3].isdigit()
    return fold(found[1]) in _OPENERS
