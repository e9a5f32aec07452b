"""Turn a question that wants a yes or a no into the statement that « Oui » asserts."""

import re

from renvoi._text.sentences import sentences
from renvoi._text.spelling import fold, one_line

_OPEN = re.compile(
    r"\b(?:combien|comment|pourquoi|qu'?est.ce|quoi|c'?est qui|how|what|which|why|whose)\b"
    r"|^(?:\S+ ){0,2}(?:quel(?:le)?s?|quand|qui|where|when|who)\b|^(?:et )?(?:ou|que|qu')\b"
    r"|\b(?:quand|ou|qui|quel(?:le)?s? \w+)$"
)
_EST_CE_QUE = re.compile(r"\best[- ]ce qu(?:e |['’ ])", re.IGNORECASE)
_INVERTED = re.compile(
    r"(?P<clitics>\b(?:(?:ne|me|se|le|la|les|lui|leur|y|en) |[nmsl]['’])*)"
    r"(?P<verb>\w+)-(?:t-)?(?P<pronoun>je|tu|ils?|elles?|on|nous|vous|ce)\b",
    re.IGNORECASE,
)
_AUXILIARY = re.compile(
    r"(is|are|was|were|am|do|does|did|can|could|may|must|will|would|should|has|have) (.+)",
    re.IGNORECASE,
)
_ENGLISH_SUBJECT = re.compile(
    r"(?:I|you|we|he|she|it|they|there)\b|(?:[A-Z]\w+ )*[A-Z]\w+(?!['’\w])"
    r"|.+?(?= (?:\w+ed|paid|free|due|be|an?|the|have|cover|include|allow|need|pay)\b)"
)
_HAS_THE_RIGHT = re.compile(r"\bavez le droit d(?:e |['’ ]?(?=[aeiouyéh]))")
# The asker is the reader, whom papers and answers call « vous ».
_TO_THE_READER = [
    (re.compile(rf"\b(?:{asked})\b", re.IGNORECASE), answered)
    for asked, answered in [
        ("(?:je ?|j['’]?)(?:peux|puis)|nous pouvons", "vous pouvez"),
        ("(?:je ?|j['’]?)dois|nous devons", "vous devez"),
        ("j['’ ]?ai|je ai|nous avons", "vous avez"),
        ("je suis|nous sommes", "vous êtes"),
        ("mon|ma|notre", "votre"),
        ("mes|nos", "vos"),
        ("chez (?:moi|nous)", "chez vous"),
        ("my|our", "your"),
        ("I am", "you are"),
        ("(?-i:I)|we", "you"),
    ]
]


def statement_of(question: str) -> str:
    """Return what « Oui » says in reply to a question, or nothing if it is an open one."""
    text = one_line(question)
    if not text:
        return ""
    start, _ = sentences(text)[-1]
    text = text[start:].rstrip(" ?!.")
    if not text or _OPEN.search(fold(text)):
        return ""
    if asked := _AUXILIARY.fullmatch(text):
        text = _english(asked[1].lower(), asked[2])
    else:
        text = _INVERTED.sub(_uninverted, _EST_CE_QUE.sub("", text), count=1)
    for pattern, answered in _TO_THE_READER:
        text = pattern.sub(answered, text)
    text = re.sub(r"(?<= )m['’]", "vous ", _HAS_THE_RIGHT.sub("pouvez ", text))
    return f"{text[:1].upper()}{text[1:]}."


def _uninverted(found: re.Match[str]) -> str:
    """« Le vol est-il » has its subject already, and « peut-on » must be given its own."""
    before = found.string[: found.start()].rstrip()
    verb, pronoun = found["clitics"] + found["verb"], found["pronoun"].lower()
    if fold(found[0]) == "rendez-vous":
        return found[0]
    has_subject = bool(before) and not before.endswith(",") and fold(before) not in ("et", "mais")
    is_impersonal = fold(verb) in ("y a", "faut")
    if has_subject and pronoun.startswith(("il", "elle")) and not is_impersonal:
        return verb
    return f"{pronoun} {verb.lower()}".replace("ce est", "c'est")


def _english(auxiliary: str, rest: str) -> str:
    if auxiliary in ("do", "does", "did"):
        return rest
    subject = _ENGLISH_SUBJECT.match(rest)
    end = subject.end() if subject else max(0, rest.rfind(" "))
    return f"{rest[:end]} {auxiliary} {rest[end:].strip()}".strip()
