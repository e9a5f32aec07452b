"""A request as a row of tokens, with the little grammar that can be read without a parser."""

import re
from dataclasses import dataclass, replace

from .._text.language import ANY_FUNCTION_WORD, Lang, detect, is_content
from .._text.spelling import fold, wordset
from . import lexicon as lex
from .countries import is_country
from .dictation import is_dictated, lost_hyphens

_LETTERS = r"[\w\u0300-\u036f]"
_TIED_PRONOUN = (
    r"(?:t|ils?|elles?|on|je|tu|nous|vous|ce|moi|toi|lui|leur|les?|la|là|la\u0300|en|y|m)"
)
_TOKEN = re.compile(
    rf"aujourd['’]hui|[/.]?{_LETTERS}++"
    rf"(?:(?:[./]|[-‑](?!{_TIED_PRONOUN}(?!{_LETTERS}))){_LETTERS}++)*+(?:\+\+|#|\(\))?",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"«[^«»]*»|“[^“”]*”|\"[^\"]*\"|`[^`]*`")
_IDENTIFIER = re.compile(r"[^\W\d].*\d|\w[./_]\w*[^\W\d]|^[/._]|[a-z][A-Z]|[+#)]$")

_VERB_ENDING = re.compile(
    r"(?:(?<!i)er|(?:f|pl|cop|stud|tud|bl|soc|^l|rel|ar|ed|nc)ier|(?<![oa])ir|voir|ndre|[ae]ttre"
    r"|uire|faire|^(?:re)?lire|dire|crire|ivre|oudre|aitre|erdre|boire|croire|clure|ompre|traire)$"
)
_NOUNS_LIKE_VERBS = wordset("""
    mer hiver fer enfer cancer laser loyer foyer dejeuner diner danger boulanger etranger passager
    verger rocher plancher clocher conseiller leader cluster driver header buffer container docker
    manager master scanner trigger user parser timer avenir plaisir desir loisir souvenir cuir tir
    pouvoir devoir reservoir lettre affaire livre cuivre foudre poudre maitre cendre contraire
""")
# In capitals for emphasis; after an article, they are acronyms: « le CE ».
_STRESSED = wordset("CE CET CETTE CES IL ELLE ILS ELLES LUI SON SES THIS THAT")
_IDIOMS = ("a jour", "en place", "en oeuvre", "en charge", "en route", "a partir", "a propos")
_PARTICIPLES = ("e", "es", "i", "is", "it", "its", "u", "us", "ert", "erts", "int")
_BEFORE_INVERTED = (lex.MODALS | lex.COPULAS | lex.HAVE | {"t"}) - {"s"}


@dataclass(frozen=True)
class Token:
    text: str = ""
    key: str = ""
    start: int = 0
    end: int = 0
    hyphened: bool = False
    after_pause: bool = False
    opens_sentence: bool = False
    quoted: bool = False


class Request:
    def __init__(self, text: str, lang: Lang | None = None) -> None:
        self.text = text
        self.lang: Lang = detect(text) or lang or "fr"
        self._shouted = text.isupper()
        quoted = {n for found in _QUOTED.finditer(text) for n in range(*found.span())}
        self.tokens: list[Token] = []
        for found in _TOKEN.finditer(text):
            gap = text[self.tokens[-1].end : found.start()] if self.tokens else "."
            self.tokens.append(
                Token(
                    text=found[0],
                    key=fold(found[0]),
                    start=found.start(),
                    end=found.end(),
                    hyphened=gap in ("-", "‑"),
                    after_pause=bool(re.search(r"[,;:.?!\n]", gap)),
                    opens_sentence=bool(re.search(r"[:.?!\n]", gap)),
                    quoted=found.start() in quoted,
                )
            )
        self.keys = [token.key for token in self.tokens]
        self.dictated = is_dictated(text)
        if self.dictated:
            for index in lost_hyphens([one.text for one in self.tokens], self.keys, self.lang):
                self.tokens[index] = replace(self.tokens[index], hyphened=True)

    def __len__(self) -> int:
        return len(self.tokens)

    def at(self, index: int) -> Token:
        """The token there, or an empty one past either end."""
        return self.tokens[index] if 0 <= index < len(self.tokens) else Token()

    def key(self, index: int) -> str:
        return self.at(index).key

    def line(self, start: int = 0, end: int | None = None) -> str:
        """Folded words, for matching idioms whatever the hyphens and apostrophes."""
        return " ".join(self.keys[max(0, start) : end])

    def written(self, start: int, end: int) -> str:
        stop = self.at(end - 1).end
        elided = len(self.key(end - 1)) == 1 and self.text[stop : stop + 1] in ("'", "’")
        return self.text[self.at(start).start : stop + elided]

    def ends_clause(self, index: int) -> bool:
        return index + 1 >= len(self) or self.at(index + 1).after_pause

    def is_content(self, index: int) -> bool:
        key = self.key(index)
        return bool(key) and (is_content(key, self.lang) or self.is_name(index))

    def is_name(self, index: int) -> bool:
        """A proper name, an acronym, an identifier or quoted words."""
        token = self.at(index)
        if token.quoted or _IDENTIFIER.search(token.text):
            return True
        if self.dictated:
            return is_country(token.key)
        if self._shouted or not token.text[:1].isupper() or token.text == "I":
            return False
        if token.text in _STRESSED and self.key(index - 1) not in lex.DETERMINERS:
            return False
        if not token.opens_sentence or (token.text.isupper() and len(token.text) > 1):
            return True
        following = self.at(index + 1)
        orders = following.hyphened or (following.key in lex.DETERMINERS | {"a", "me", "moi"})
        common = token.key in ANY_FUNCTION_WORD or lex.among(token.key, lex.GENERIC)
        return (
            is_content(token.key, self.lang)
            and not common
            and (
                not orders or following.after_pause or (self.lang == "fr" and following.key == "a")
            )
        )

    def is_specific(self, index: int) -> bool:
        """Whether a word could name a subject of its own."""
        key = self.key(index)
        if self.is_name(index):
            return True
        in_idiom = self.line(index - 1, index + 1) in _IDIOMS
        common = lex.among(key, lex.GENERIC) or key[:1].isdigit() or in_idiom
        return self.is_content(index) and not common and not self.is_verb(index)

    def is_infinitive(self, index: int) -> bool:
        key = self.key(index)
        looks_it = bool(_VERB_ENDING.search(key)) and key not in _NOUNS_LIKE_VERBS
        return self.lang == "fr" and looks_it and not self.is_name(index)

    def is_inverted(self, index: int) -> bool:
        """Whether the pronoun there follows its verb, as in « peut-on »."""
        token, before = self.at(index), self.key(index - 1)
        if token.key not in lex.SPEAKERS | lex.THIRD_PERSONS or token.after_pause:
            return False
        return token.hyphened or before in _BEFORE_INVERTED

    def is_verb(self, index: int) -> bool:
        """Whether a word stands where only a verb can."""
        before = self.key(index - 1)
        if self.lang == "en":
            return self._is_english_verb(index)
        if self.key(index + 1) == "t" or self.is_inverted(index + 1):
            return True
        if self.at(index + 1).hyphened and self.key(index + 1) != "la":
            return True
        if before in lex.DETERMINERS or before in lex.WHICH:
            return False
        if before in lex.SPEAKERS | lex.THIRD_PERSONS and not self.is_inverted(index - 1):
            return True
        participle = self.key(index).endswith(_PARTICIPLES)
        auxiliary = self.key(index - (3 if self.key(index - 2) == "t" else 1))
        is_have = auxiliary in lex.HAVE and self.at(index - 1).text.lower() != "à"
        return (
            self.is_infinitive(index)
            or before in ("qui", "se", "s", "ne", "n", "ca", "cela", "ete")
            or (before in ("que", "qu") and self.key(index + 1) in lex.DETERMINERS)
            or (participle and is_have and self.key(index + 1) not in lex.OF)
            or (participle and before in lex.COPULAS and self.key(index + 1) in lex.DEFINITE)
            or (before in lex.COPULAS and self._follows_its_subject(index - 1))
        )

    def _follows_its_subject(self, copula: int) -> bool:
        """« Quels formats sont lus ? », where the word after the copula names nothing."""
        asked = self.is_content(copula - 1) and self.in_question_phrase(copula - 1)
        return (
            asked and self.ends_clause(copula + 1) and self.key(copula + 1).endswith(_PARTICIPLES)
        )

    def _is_english_verb(self, index: int) -> bool:
        before, key = self.key(index - 1), self.key(index)
        if before in lex.SPEAKERS - {"on"} or before in ("who", "to", "he", "she", "it", "they"):
            return True
        if before in lex.DETERMINERS | {"a"}:
            return False
        if self.ends_clause(index) and self.is_content(index - 1):
            # "What does the module measure?" and "When was the tower built?" end with their verb.
            asked = self.keys[: max(0, index - 1)][:5]
            supported = lex.MODALS.intersection(asked) and not lex.SPEAKERS.intersection(asked)
            return bool(supported) or key.endswith(("ed", "ilt", "orn", "itten", "ade"))
        return key.endswith("ed") and self.key(index + 1) in lex.DETERMINERS | lex.PREPOSITIONS

    def in_question_phrase(self, index: int) -> bool:
        """Whether a word belongs to the phrase that asks: « dans quel fichier de log »."""
        while index >= 0 and (self.is_content(index) or self.key(index) in lex.OF):
            if self.at(index).after_pause:
                return False
            index -= 1
        return self.key(index) in lex.WHICH
