"""A question taken apart: the terms to find, the value that is wanted, and the constraints."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date

from renvoi._text.identifiers import find_identifiers
from renvoi._text.language import Lang, is_content
from renvoi._text.periods import Period, find_periods
from renvoi._text.spelling import WORD, fold, words, wordset

from .parts import may_compare
from .shorthand import without_courtesies
from .thesaurus import Synonym, find_expressions
from .values import ValueKind, wanted_kinds

MAX_TERMS = 24

# Words that any question may hold, whatever it is about.
_EMPTY_WORDS = wordset("""
    actuel actuelle actuellement aujourd hui maintenant present bien vraiment environ juste
    seulement va vais vont aller allons devons devrai devrais devra faudra faudrait fallait falloir
    pouvons pourrai pourra pourrons pu voulu voudrait souhaite souhaiterais aurai aura aurons aurait
    aurais serai suis etais etions faisons fera ferai faites fois chose truc cas sujet propos apres
    rappeler rappelez rappelle preciser indiquer dire renseigner confirmer avance temps
    beaucoup quelque quelques quelqu chacun chacune celle ok sinon ah bon voir difference
    differences aussi egalement compare comparer comparez comparaison vs versus laquelle lequel
    current currently now today actually really exactly get got getting go going make need needs
    long anything something anyone someone please remind compare comparison thing things re
""")
# These name the kind of value, which a paper shows without the word: « 890 € » is an amount.
_VALUE_WORDS = wordset("""
    montant montants somme prix cout coute coutent couter coutait coutera couterait tarif eleve
    paie paye payer payons payais paierai paiera date dates jour numero num nombre heure duree delai
    adresse nom appelle valeur lieu
    cher chere cheaper amount price cost costs pay paid paying date dates day time number name
    address value
""")
# A paper gives a phone number without any of these.
_PHONE_WORDS = wordset("""
    tel telephone telephoner appeler appelle composer joindre contacter phone call ring dial reach
""")
# These carry a question, and its answer seldom has them. After an article, some are nouns.
_VAGUE_WORDS = wordset("""
    mettre met mets mis prendre prend prends prennent pris venir vient viens viennent venu passer
    passe passent demande demandes demandent demander demandait donner donne donnent laisser laisse
    laissent utiliser servir veut veux voulons savoir trouver trouve arriver arrive reste restera
    recu recus valait vaut compter compte prevu prevoit propose proposent
    deja encore toujours vraiment exactement normalement finalement
    take takes put give gives come comes use set ask asks asking want wants let left say says said
    went took happened thinking few ago making different
    happen happens know find keep already still even ever out back up down away
""")
_VAGUE_NOUNS = wordset("""
    maman papa mamie papi mum mom dad monsieur madame mme mr mrs ms moment question
    liste etapes entreprise societe papier papiers probleme problemes dame gens truc
    list steps firm company people problem
""")
_BEFORE_A_NOUN = wordset("""
    le la les l un une du des d de au aux mon ma mes notre nos son sa ses ce cet cette quel quelle
    the a an my our his her their of for which
""")
# In « l'autre devis », these say nothing that the last answer does not.
_PAPER_WORDS = wordset("devis offre proposition contrat document quote offer proposal policy one")
_STORY = re.compile(r", |\. |\b(?:si|j'ai|je suis|on (?:m'|a )|if|i've|i have|i am|i'm)\b")
_SPEAKS_OF_ONESELF = re.compile(r"\b(?:je|j|on|nous|me|m|faut|i|we|us)\b")
_LATEST = re.compile(
    r"\b(?:derniere?s?|plus recente?s?|latest|last|most recent)\b(?! (?:jour|delai|day))"
)
_PAST = re.compile(
    r"\b(?:etai(?:t|ent|s)|\w{3,}(?:ait|ais|aient|ions)(?<!rait)(?<!rais)(?<!tions)(?<!sions)"
    r"(?<!mais)(?<!lais)(?<!fait)(?<!cais)|auparavant|autrefois|initial\w*|a l origine|au depart"
    r"|d origine|anciens?|anciennes?|precedente?s?|avant (?:l |le |la )(?:avenant|augmentation"
    r"|hausse|revision|changement|report|correction|modification)|a la signature|au debut"
    r"|was|were|used to|originally|original|previous\w*|initially|old|before the)\b"
)
_SURELY_PAST = re.compile(
    r"\b(?:auparavant|initial\w*|origine|au depart|anciens?|anciennes?|precedente?s?|a la signature"
    r"|avant (?:l |le |la )(?:avenant|augmentation|hausse|revision|changement|report|correction"
    r"|modification|renegociation|baisse)|used to|original\w*|previous\w*|at first"
    r"|first (?:moved|took|signed|joined|started)"
    r"|before the (?:amendment|increase|rise|change|review|correction)"
    r"|before (?:i|we|it|they) (?:went|was|were|\w+ed))\b"
)
_OTHER = re.compile(r"\b(?:l autre|the other|le second|le deuxieme|concurrent)\b(?! chose)")
_OPEN_REQUEST = re.compile(
    r"^(?:raconte|explique|decris|presente|parle[sz]? moi|tell me about|describe|explain)"
    r"|^(?:que \w+|qu est ce que \w+|de quoi \w+|quel est le contenu de|what (?:does|is in))"
    r" (?:l |le |la |the )?(?:annexe?|article|chapitre|chapter|clause|point|section) \w"
)
_YES_OR_NO = re.compile(
    r"^(?:est ce qu|(?:is|are|do|does|did|can|may|will|must|has|have|am|should)\b)"
    r"|\b(?:t (?:il|elle|on)|(?:est|sont|ont|peut|peuvent|doit|puis|ai|dois|suis|avons|pouvons"
    r"|sommes) (?:ils?|elles?|on|je|nous))\b|\b(?:le droit|je peux|on peut|compris|inclus)\b"
)
_ASKING_WORD = re.compile(
    r"\b(?:qu[ei]|quoi|quel\w*|quand|combien|comment|pourquoi|what|which|when|who|how|where|why)\b"
)
_LIST = re.compile(
    r"\b(?:quel(?:le)?s|qu est ce qu\w*|que (?:faut|doit|dois|devons|comprend|couvre|faire)|quoi"
    r"|comment|etapes|procedure|demarche|marche a suivre|liste|pieces|exclusions|a fournir"
    r"|qui sont|includes?$|covers?$|what (?:are|do|should|must|is (?:not|included|covered"
    r"|excluded))|which|steps|list"
    r"|how (?:do|to|can|should))\b"
)


@dataclass(frozen=True)
class Term:
    """A folded word to find in papers, with the other ways to say it.

    It `names_a_value` if it only says what kind of value is wanted, `is_name` if it was typed with
    a capital, and `is_acronym` if in capitals. `is_noun` is only known from the word before it. It
    is `inherited` from that many questions ago, or 0 if it is this one's.
    """

    word: str
    synonyms: tuple[Synonym, ...] = ()
    names_a_value: bool = False
    is_name: bool = False
    is_noun: bool = False
    is_acronym: bool = False
    inherited: int = 0

    @property
    def is_telling(self) -> bool:
        """Whether a snippet that answers should have it, in some words."""
        is_vague = self.word in _VAGUE_NOUNS or (self.word in _VAGUE_WORDS and not self.is_noun)
        return not (self.inherited or self.names_a_value or is_vague)


@dataclass(frozen=True)
class Question:
    """What a question on papers asks. `text` is what the models read.

    `periods` and `identifiers` are constraints, which the answer must meet. `wants_latest`,
    `wants_past` and `wants_other` stand for « le dernier », « avant l'avenant » and « l'autre ».
    """

    text: str
    lang: Lang
    terms: tuple[Term, ...]
    wanted: tuple[ValueKind, ...]
    periods: tuple[Period, ...]
    identifiers: tuple[str, ...]
    wants_latest: bool
    wants_past: bool
    wants_other: bool
    wants_list: bool
    is_yes_or_no: bool

    @property
    def is_before_period(self) -> bool:
        """Whether it asks what held « avant juillet 2026 »."""
        mentions = find_periods(self.text)
        return any(
            re.search(r"(?i)\b(?:avant|before)(?: le)? $", self.text[: m.start]) for m in mentions
        )

    @property
    def tells_a_story(self) -> bool:
        """Whether it describes a situation, many of whose words will be in no paper."""
        return bool(_STORY.search(fold(self.text)))

    @property
    def speaks_of_oneself(self) -> bool:
        """Whether it says « je » or « nous », as do those who do not know the paper's words."""
        return bool(_SPEAKS_OF_ONESELF.search(" ".join(words(self.text))))


def parse_question(text: str, lang: Lang, today: date) -> Question:
    """Take a question apart."""
    text = without_courtesies(text)
    mentions, identifiers = find_periods(text, today), find_identifiers(text)
    rest = text
    for _, start, end in mentions:
        rest = rest[:start] + " " * (end - start) + rest[end:]
    line = " ".join(words(rest))
    is_yes_or_no = bool(_YES_OR_NO.search(line)) and not _ASKING_WORD.search(
        line.replace("est ce que", "")
    )
    wanted = () if is_yes_or_no else wanted_kinds(rest)
    unsought = {word for code in identifiers for word in words(code)}
    for pattern in (_LATEST, _SURELY_PAST, _OTHER):
        unsought.update(word for found in pattern.findall(line) for word in found.split())
    if _OTHER.search(line):
        unsought |= _PAPER_WORDS
    if may_compare(text):
        unsought |= {"deux", "two", "both", "moins", "less"}
    return Question(
        text=text,
        lang=lang,
        terms=_terms(rest, lang, unsought, wanted),
        wanted=wanted,
        periods=tuple(dict.fromkeys(mention.period for mention in mentions)),
        identifiers=tuple(identifiers),
        wants_latest=bool(_LATEST.search(line)),
        wants_past=bool(_SURELY_PAST.search(line) or (_PAST.search(line) and wanted)),
        wants_other=bool(_OTHER.search(line)),
        wants_list=not wanted and not is_yes_or_no and bool(_LIST.search(line)),
        is_yes_or_no=is_yes_or_no,
    )


def is_open_request(text: str) -> bool:
    """Whether a request wants a passage to read, and not one fact: « Que dit l'article 3 ? »"""
    return bool(_OPEN_REQUEST.search(" ".join(words(text))))


def without_constraints(text: str) -> str:
    """A question less its periods and identifiers."""
    for _, start, end in reversed(find_periods(text, date.today())):
        text = text[:start] + text[end:]
    codes = find_identifiers(text)
    return " ".join(token for token in text.split() if fold(token).strip("?.,") not in codes)


def without_terms(question: Question, dropped: Collection[str]) -> Question:
    """A question less some of its words, given folded."""
    text = WORD.sub(lambda found: "" if fold(found[0]) in dropped else found[0], question.text)
    terms = tuple(term for term in question.terms if term.word not in dropped)
    return replace(question, text=" ".join(text.split()), terms=terms)


def inherit(question: Question, earlier: Question) -> Question:
    """A question with the terms of an earlier one, which favour an answer but are not required."""
    own = {term.word for term in question.terms}
    inherited = [
        replace(term, inherited=term.inherited + 1)
        for term in earlier.terms
        if term.word not in own
    ]
    return replace(question, terms=(*question.terms, *inherited)[:MAX_TERMS])


def _terms(
    text: str, lang: Lang, unsought: set[str], wanted: tuple[ValueKind, ...]
) -> tuple[Term, ...]:
    value_words = _VALUE_WORDS | _PHONE_WORDS if wanted[:1] == ("phone",) else _VALUE_WORDS
    typed = list(WORD.finditer(text))
    folded = [fold(found[0]) for found in typed]
    expressions = find_expressions(folded, lang)
    terms: dict[str, Term] = {}
    for position, (found, word) in enumerate(zip(typed, folded, strict=True)):
        if not is_content(word, lang) or word in _EMPTY_WORDS or word in unsought:
            continue
        synonyms = [
            synonym
            for expression in expressions
            if expression.start <= position < expression.end
            for synonym in expression.synonyms
        ]
        opens_sentence = not text[: found.start()].strip() or re.search(
            r"[.?!] $", text[: found.start()]
        )
        is_name = found[0][0].isupper() and not opens_sentence
        is_noun = position > 0 and folded[position - 1] in _BEFORE_A_NOUN
        is_acronym = found[0].isupper() and word.isalpha() and 3 <= len(word) <= 5
        term = Term(
            word, tuple(dict.fromkeys(synonyms)), word in value_words, is_name, is_noun, is_acronym
        )
        terms.setdefault(word, term)
    return tuple(terms.values())[:MAX_TERMS]
