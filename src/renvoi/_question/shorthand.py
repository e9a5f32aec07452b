"""A question in plain words: without the short forms of a phone, or the formulas of a letter."""

import re

_SHORT_FORMS = {
    "ajd": "aujourd'hui",
    "bcp": "beaucoup",
    "cb": "combien",
    "cbn": "combien",
    "cest": "c'est",
    "ds": "dans",
    "jms": "jamais",
    "kan": "quand",
    "koi": "quoi",
    "pcq": "parce que",
    "pdt": "pendant",
    "pk": "pourquoi",
    "pq": "pourquoi",
    "qd": "quand",
    "qq": "quelques",
    "qqn": "quelqu'un",
    "quest": "qu'est",
    "tjs": "toujours",
    "tps": "temps",
    "ya": "il y a",
}
# In lower case only: « CB » is a bank card, and « le C » a language.
_SHORT_FORM = re.compile(rf"(?<![\w'’./-])(?<!par )(?:{'|'.join(_SHORT_FORMS)})(?![\w'’./=(-])")
_CEST = re.compile(
    r"(?<![\w'’./-])(?<!en )(?<!le )(?<!du )c (?=(?:quoi|qui|quand|o[uù]|combien|comment|quel\w*"
    r"|la|le|les|laquelle|lequel|pas|pour|[aà]|possible|\w+é)\b)"
)
# A pronoun that has lost its apostrophe: « jai », « jpeux », « jusqua », « lappart ».
_GLUED = re.compile(
    r"(?<![\w'’./-])(?:(?P<je>j)(?=(?:dois|fais|peux|suis|sais|veux|vais|paye|paie|prends|touche)\b)"
    r"|(?P<elided>j(?=(?:ai|avais|aurai|arrive|appelle|habite|[eé]tais)\b)|jusqu(?=(?:[aà]|au|o[uù])\b)"
    r"|[dl](?=(?:avoir|appart\w*|assurance|argent|eau|heures?|[eé]cole|[eé]lec\w*)\b)"
    r"|qu(?=(?:ils?|on)\b)))"
)
# « Pourriez-vous m'indiquer », « j'aimerais savoir », « je vous prie »
_COURTESY = re.compile(
    r"(?:^(?:bonjour|bonsoir|hello|hi)\b[ ,.!]*)"
    r"|\b(?:(?:pourr(?:iez|ais)|pouvez|peux|sauriez)[- ](?:vous|tu)"
    r"|auriez[- ]vous l(?:['’ ]amabilit[ée]|a gentillesse|['’ ]obligeance) de)"
    r"(?: (?:me |m['’ ]|nous )(?:dire|indiquer|rappeler|donner|pr[ée]ciser|retrouver|confirmer))?"
    r"(?: si\b)?"
    r"|\b(?:et )?(?:j['’ ]aimerais|je (?:voudrais|souhaite\w*)|nous (?:aimer|voudr|souhaiter)ions)"
    r" (?:bien )?(?:savoir|conna[iî]tre|avoir)\b"
    r"|\b(?:(?:can|could) you (?:please )?(?:tell|remind|give) me|i(?:['’]d| would) like to know)\b"
    r"|,? ?\b(?:je vous prie|s['’ ]il (?:vous|te) pla[iî]t|svp|stp|please|merci(?: d['’ ]avance)?"
    r"|thanks)\b\.?",
    re.IGNORECASE,
)


def without_courtesies(question: str) -> str:
    """A question less its polite formulas, which name nothing to look for."""
    bare = " ".join(_COURTESY.sub(" ", question).split())
    return bare if re.search(r"\w", bare) else question


def spell_out(question: str) -> str:
    """A question with its short forms written in full."""
    text = _SHORT_FORM.sub(lambda found: _SHORT_FORMS[found[0]], question)
    text = _GLUED.sub(lambda found: "je " if found["je"] else f"{found[0]}'", text)
    return _CEST.sub("c'est ", text)
