"""Tell a request for a report from an ordinary question, by its wording alone.

Every turn goes through here, so this module imports nothing heavy and reads no document.
"""

import re
from dataclasses import dataclass, replace
from typing import Literal

from renvoi._follow.step import InterpretedRequest
from renvoi._text.spelling import fold, one_line

ReportKind = Literal["summary", "changes", "comparison", "deadlines", "listing"]
Relation = Literal["about", "from", "dated"]

MAX_REQUEST_CHARS = 300

# What people call a document, in the singular.
PAPER_NOUN = (
    r"(?:document|doc|fichier|papier|pdf|texte|devis|offre|proposition|contrat|bail|baux|police"
    r"|assurance|mutuelle|facture|courrier|lettre|e?-?mail|courriel|message|avenant|tarif|livret"
    r"|reglement|convention|version|edition|bulletin|fiche|quittance|releve|notice|rapport"
    r"|file|paper|quote|quotation|estimate|offer|proposal|contract|lease|agreement|policy|policies"
    r"|conditions (?:generales|particulieres)|cgv|statut|mandat|licence|summary|summaries"
    r"|plan|invoice|bill|letter|amendment|handbook|payslip|receipt|statement|report)"
)
_TEXT_NOUN = (
    rf"(?:{PAPER_NOUN}|dossier|folder|manuel|manual|guide|livre|book|article|chapitre|chapter|section"
    r"|pv|proces verbal|compte rendu|minutes|avis|\S+\.[a-z]\w{1,3})s?\b"
)
_OPENING = re.compile(
    r"(?:(?:bonjour|salut|hello|hi|ok|et|and|alors|maintenant|now|stp|svp|please|merci de"
    r"|(?:est ce que )?(?:tu peux|vous pouvez)|(?:peux|pourrais) tu|(?:pouvez|pourriez) vous"
    r"|(?:can|could|would) you|je (?:voudrais|veux|souhaite)|j aimerais|i (?:want|need|d like)"
    r"|dis moi|dites moi|tell me|me)[ ,!]+)*"
)
_CLOSING = re.compile(r"(?:[ ,]+(?:s il (?:te|vous) plait|please|stp|svp|merci))?[ ?!.]*$")
_BRIEFLY = re.compile(
    r" (?:en (?:bref|une phrase|deux mots|quelques \w+)|brievement|briefly|in (?:short|a few \w+))$"
)
_GIVE = (
    r"(?:(?:fais|faites|faire|donne[rz]?|dresse[rz]?|montre[rz]?|liste[rz]?|affiche[rz]?"
    r"|rappelle|give|show|list|make|write)(?: moi| me)? )?"
)
_WHAT_ARE = rf"(?:quel(?:le)?s sont |c est quoi |what are |what re |{_GIVE})"
_OF = r"(?:de |d |of |(?=du |des ))"
_TARGET = r"(?P<target>.+)"

_SUMMARY = (
    rf"(?:resume[rz]?|synthetise[rz]?|recapitule[rz]?|summari[sz]e|sum up)(?: moi)? {_TARGET}",
    rf"{_GIVE}(?:(?:une?|le|la|an?|the) )?(?:(?:petit|bref|court|short|brief|quick)e? )?"
    rf"(?:resume|synthese|apercu|summary|overview) {_OF}{_TARGET}",
    rf"{_WHAT_ARE}(?:les |the )?(?:points (?:cles|essentiels|importants)|grandes lignes"
    rf"|(?:key|main) (?:points|terms)) {_OF}{_TARGET}",
    rf"de quoi (?:parle|traite)(?:nt)? (?P<target>.*\b{_TEXT_NOUN}.*)",
    rf"what(?: is| s| are) (?P<target>.*\b{_TEXT_NOUN}.*) about",
    rf"(?:que|qu est ce que) (?:dit|contient|raconte) (?P<target>(?:l[ea]?|ce|cette|mon|ma) "
    rf"{PAPER_NOUN}(?: (?:de la|de l|du|de|d) \S+)?)",
)
_CHANGES = (
    r"(?:qu est ce qui|ce qui|qu y a t il qui) (?:a change|change|a ete modifie|differe)"
    rf"(?: (?:entre|dans|avec|sur|depuis|d une?) {_TARGET})?",
    rf"(?:que|qu est ce que|qu a) (?:change|modifie) {_TARGET}",
    r"(?:qu est ce que )?(?P<target>l avenant.*?) (?:a )?(?:change|modifie)(?: quoi)?",
    rf"{_WHAT_ARE}(?:quel(?:le)?s )?(?:les |the )?(?:changements|modifications|nouveautes|changes)"
    rf" (?:y a t il )?(?:entre|dans|apporte(?:e?s)? par|between|in|made by|{_OF}) ?{_TARGET}",
    rf"what(?: has| s)? (?:changed|new|is new|is different)(?: (?:between|in|with) {_TARGET})?",
    r"what (?:does|did) (?P<target>.+?) change",
)
_COMPARISON = (
    rf"(?:compare[rz]?)(?: moi)? {_TARGET}",
    rf"{_GIVE}(?:(?:une?|le|la|an?|the) )?(?:(?:tableau )?comparatif|comparaison"
    rf"|comparison(?: table)?) (?:entre |between |{_OF}){_TARGET}",
    rf"{_WHAT_ARE}(?:quelles |quelle est |what is |what s )?(?:les |la |the )?differences?"
    rf" (?:y a t il )?(?:entre|between) {_TARGET}",
    r"how do (?P<target>.+) (?:compare|differ)",
)
_DUE = (
    r"(?:echeances|dates (?:limites|importantes|cles|a retenir|a ne pas \w+)|deadlines|due dates"
    r"|(?:key|important) dates)"
)
_COMING = r"(?:prochaine?s|futures|upcoming|next|coming)"
_DEADLINES = (
    rf"{_WHAT_ARE}(?:quelles |what |which |(?:resume|recapitule|summari[sz]e)(?: moi)? )?"
    r"(?:la liste de |le calendrier de )?(?:toutes |all )?"
    rf"(?:(?:mes|nos|les|my|our|the) )?(?:{_COMING} )?{_DUE}"
    r"(?: (?:a venir|ai je|avons nous|arrivent|approchent|do (?:i|we) have|(?:are )?coming up))*"
    r"(?: (?P<target>.+))?",
    r"(?:qu est ce qui arrive a echeance|what(?: is| s) (?:due|coming up))"
    r"(?: bientot| soon)?(?: (?P<target>(?:en|ce|cette|dans|d ici|in|this|next) .+))?",
)
_WHICH = (
    rf"(?:(?:dans |in )?(?:quel(?:le)?s|which|what)(?: sont| of)?|{_GIVE}(?:trouve |find )?)"
    rf" ?(?:tous |toutes |all )?(?:les |mes |nos |my |our |the )?(?P<noun>{PAPER_NOUN}(?:s"
    rf"|(?<=baux)"
    r"|(?<=devis)|(?<=policies)))(?: qui| that| which)? "
)
_LISTINGS: tuple[tuple[Relation, str], ...] = (
    (
        "about",
        r"(?:parlent|parlant|mentionnent|mentionnant|traitent|evoquent|concernent|citent"
        r"|portent sur|parle t on|est il question|mention(?:ing)?|(?:talk|speak|are) about"
        r"|discuss|refer to|deal with)(?: ils| elles)?",
    ),
    (
        "from",
        r"(?:(?:viennent|proviennent|emanent|(?:ai je |avons nous )?recue?s)(?= d)"
        r"|(?:ont ete |sont )?(?:envoye|emis)e?s? par|(?:are |come |came |do i have )?from"
        r"|were sent by)",
    ),
    ("dated", r"(?:datent|sont datee?s|ai je (?:pour|de)|(?:are )?dated|date from)"),
)
_SECTION = re.compile(
    r"(?:l[ea]? |the )?(?P<section>(?:article|section|chapitre|chapter|partie|part|clause|annexe"
    r"|schedule|resolution) .+?)(?: (?:du|de (?:ce|cette|mon|ma|notre)|dans|of (?:the|my|this)"
    rf"|in|de l[a]?(?= {PAPER_NOUN})|de(?= \S+\.\w+$)|of(?= \S+\.\w+$)) (?P<target>.+))?"
)
_CRITERIA_AFTER = re.compile(
    r"(?P<target>.+?)(?: ?:| sur| selon| en termes? de| au niveau| pour ce qui est| on| by"
    r"| in terms of) (?P<criteria>.+)"
)
_CRITERIA_BEFORE = re.compile(
    r"(?P<criteria>.+) (?:des|de|du|entre|dans|of|in|between|for)"
    rf" (?P<target>(?:\w+ ){{0,2}}{PAPER_NOUN}s?\b.*)"
)
_STARTS_WITH_PAPERS = re.compile(
    r"(?:(?:l[ea]?s?|[cmd]es|nos|mon|ma|ce|du|tou\w+|deux|trois|quatre|ancien\w*|nouve\w+|\d+) )*"
    rf"(?!(?:tarif|assurance|mutuelle) (?:horaire|journalier)){PAPER_NOUN}s?\b"
    # In English the noun comes last: "the two moving quotes".
    rf"|(?:the|these|my|our|all|both) (?:(?!of |and )\S+ ){{0,4}}{PAPER_NOUN}s?(?: and .+"
    rf"| for .+)?$"
    r"|(?:les deux|les|them|both|the two)$"
)
_NAMES_A_PAPER = re.compile(rf"\b{PAPER_NOUN}s?\b(?! \d+\.\d)|\w\.[a-z]\w{{1,3}}\b")
_FILES = re.compile(r".+\.[a-z]\w{1,3}\b.* .+\.[a-z]\w{1,3}")
# « Compare Globétude et Nomadia »
_NAMES = re.compile(
    r"(?!(?:l[ea]?s?|the|an?|une?) )(?:\S+ ){1,3}(?:et|and|avec|with|vs|to)(?: \S+){1,3}"
)
# The difference between two bills is a sum, which is computed.
_OF_SUMS = re.compile(r"\bdifference\b.*\b(?:factur|bulletin|fiche|quittance|invoice|bill|payslip)")
_SEPARATOR = re.compile(r", (?:et |and )?| et | and ", re.IGNORECASE)
_POINT = re.compile(
    r"(?:detaille[rz]?|developpe[rz]?|precise[rz]?|explique[rz]?|dis m en plus sur|plus de details"
    r" sur|(?:expand|elaborate) on|explain|detail|more (?:on|about))(?: moi)? (?:le |the )?"
    r"(?:(?:point|item) (?:n° ?|numero |number )?(?P<number>\d\d?)|(?P<rank>\w+) (?:point|item))"
)
_RANKS = (
    "premier 1er first 1st",
    "deuxieme 2e 2eme second 2nd",
    "troisieme 3e 3eme third 3rd",
    "quatrieme 4e 4eme fourth 4th",
    "cinquieme 5e 5eme fifth 5th",
    "sixieme 6e 6eme sixth 6th",
)


@dataclass(frozen=True)
class ReportRequest:
    """A report that is asked for. `target` names its documents or its period, as it was typed.

    A summary may be of one `section`, be `short`, or give the detail of one `point` of the last.
    A listing is of the documents called `noun` that have some `relation` to the target.
    """

    kind: ReportKind
    target: str = ""
    section: str = ""
    criteria: tuple[str, ...] = ()
    noun: str = ""
    relation: Relation = "about"
    short: bool = False
    point: int | None = None


def report_request(request: InterpretedRequest) -> ReportRequest | None:
    """The report that a turn asks for, be it as a follow-up of an earlier one, or None."""
    conversation = request.conversation
    point = _point_asked(conversation.question)
    if point or request.intent == "shorter":
        earlier = [turn.question for turn in conversation.past if not _point_asked(turn.question)]
        for question in reversed(earlier[-2:]):
            last = parse_request(question)
            if last and (last.kind == "summary" or not point):
                return replace(last, short=not point, point=point)
            if not (point and re.search(r"court|short", question, re.IGNORECASE)):
                break
        return None
    asked = parse_request(conversation.question)
    if asked is None and request.intent == "overview":
        return ReportRequest("summary", " ".join(key for key in request.parsed.keys if "." in key))
    return asked


def parse_request(question: str) -> ReportRequest | None:
    """The report that a question asks for on its own, or None if it is an ordinary question."""
    if len(question) > MAX_REQUEST_CHARS:
        return None
    typed = _without_courtesies(question)
    if briefly := _BRIEFLY.search(_key(typed)):
        typed = typed[: briefly.start()]
    if found := _match(_DEADLINES, typed):
        return ReportRequest("deadlines", found["target"])
    if found := _match(_SUMMARY, typed):
        found = _match([_SECTION.pattern], found["target"]) or found
        return ReportRequest(
            "summary", found["target"], found.get("section", ""), short=bool(briefly)
        )
    if found := _match(_CHANGES, typed):
        is_on_papers = not found["target"] or _NAMES_A_PAPER.search(_key(found["target"]))
        return ReportRequest("changes", found["target"]) if is_on_papers else None
    if (found := _match(_COMPARISON, typed)) and not _OF_SUMS.search(_key(typed)):
        return _comparison(found["target"], may_be_names=_key(typed).startswith("compar"))
    for relation, verb in _LISTINGS:
        if found := _match([rf"{_WHICH}{verb} {_TARGET}"], typed):
            return ReportRequest("listing", found["target"], noun=found["noun"], relation=relation)
    return None


def _comparison(typed: str, *, may_be_names: bool) -> ReportRequest | None:
    """A comparison on one criterion is an ordinary question, which two quotes answer."""
    before = _match([_CRITERIA_BEFORE.pattern], typed)
    if before and _STARTS_WITH_PAPERS.match(_key(typed)):
        before = None
    found = before or _match([_CRITERIA_AFTER.pattern], typed)
    target = _key(found["target"] if found else typed)
    are_names = may_be_names and _NAMES.fullmatch(target)
    if not (are_names or _STARTS_WITH_PAPERS.match(target) or _FILES.fullmatch(target)):
        return None
    if found is None:
        return ReportRequest("comparison", typed)
    criteria = tuple(name for name in _SEPARATOR.split(found["criteria"]) if name.strip())
    if len(criteria) < 2:
        return None
    return ReportRequest("comparison", found["target"], criteria=criteria)


def _point_asked(question: str) -> int | None:
    found = _POINT.fullmatch(_key(_without_courtesies(question[:MAX_REQUEST_CHARS])))
    if found is None:
        return None
    if found["number"]:
        return int(found["number"])
    return next((n for n, names in enumerate(_RANKS, 1) if found["rank"] in names.split()), None)


def _without_courtesies(question: str) -> str:
    typed = one_line(question)
    opening, closing = _OPENING.match(_key(typed)), _CLOSING.search(_key(typed))
    return typed[opening.end() if opening else 0 : closing.start() if closing else None]


def _key(typed: str) -> str:
    """A text folded letter by letter, with spaces for its apostrophes and hyphens."""
    return re.sub("['-]", " ", "".join(fold(letter)[:1] or " " for letter in typed))


def _match(patterns: tuple[str, ...] | list[str], typed: str) -> dict[str, str] | None:
    """The groups of the first pattern that matches a whole text, as they were typed."""
    key = _key(typed)
    for pattern in patterns:
        if found := re.fullmatch(pattern, key):
            return {name: typed[found.start(name) : found.end(name)] for name in found.groupdict()}
    return None
