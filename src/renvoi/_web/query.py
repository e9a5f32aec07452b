"""What providers are asked: a question, its keywords, and the user's filters."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Literal, Self
from urllib.parse import urlsplit

from renvoi._core.errors import UsageError
from renvoi._follow.grammar.parsed_text import ParsedText
from renvoi._text.language import Lang
from renvoi._text.spelling import one_line, shorten, wordset

Recency = Literal["hour", "day", "week", "month", "year"]

_HOURS = {"hour": 1, "day": 24, "week": 7 * 24, "month": 31 * 24, "year": 366 * 24}
_MAX_DOMAINS = 20
_DOMAIN = re.compile(r"(-?)(?:https?://)?(?:\*?\.|www\.)?([\w-]+(?:\.[\w-]+)*)\.?(?::\d+)?/?")
# Within what every provider takes, with room left for operators.
_MAX_QUERY_LENGTH = 280
_MAX_WORDS = 40
_MAX_KEYWORDS = 10

# Words that say when, and would only keep a page from matching.
_NOW = wordset("""
    actuel actuelle actuels actuelles actuellement aujourd'hui aujourd hui maintenant presentement
    desormais hier demain recemment dernierement current currently today tonight yesterday tomorrow
    aujourdhui now nowadays recently latest
""")
_TIMELY = re.compile(
    r"\b(?:derni(?:er|ere)s?|recente?s?|actualites?|prochaine?s?|en ce moment|a ce jour|en vigueur"
    r"|cette (?:annee|semaine)|ce (?:mois|matin|soir)|meteo|last|newest|next|upcoming|news|weather"
    r"|this (?:year|month|week|morning)|at the moment)\b"
)
# « Qui dirige Haïti ? » asks who does so today.
_HOLDS_OFFICE = re.compile(
    r"\b(?:qui (?:dirige|gouverne|preside|entraine|detient|possede|regne)|who (?:runs|leads|governs"
    r"|heads|rules|owns|chairs|coaches|holds)|(?:qui est|who is|who s) (?:\w+ ){1,3}?(?:presidente?"
    r"|ministre|maire|roi|reine|pape|chef|directeur|directrice|pdg|entraineur|champion\w*|minister"
    r"|mayor|king|queen|pope|leader|head|ceo|chair\w*|coach|manager))\b(?!.* (?:1\d|20)\d\d\b)"
)
# « Qui fut le dernier roi ? » has had the same answer for a long time.
_PAST = wordset("fut furent etait etaient")
_THE_LATTER = re.compile(r"\b(?:ce|cette|ces) derni(?:er|ere)s?\b(?! (?:jours|mois|temps|annees))")


@dataclass(frozen=True)
class Filters:
    """The only domains to read (all, if none), those never to read, and how old a page may be."""

    only: tuple[str, ...] = ()
    never: tuple[str, ...] = ()
    recency: Recency | None = None

    @classmethod
    def checked(cls, domains: Iterable[str] | None, recency: Recency | None) -> Self:
        """Build filters from a caller's arguments, or raise a `UsageError`."""
        if recency not in (None, *_HOURS):
            raise UsageError("bad_argument", name="recency", expected=", ".join(_HOURS))
        several = isinstance(domains, Iterable) and not isinstance(domains, str)
        names = [] if domains is None else list(domains) if several else [domains]
        found = [isinstance(n, str) and _DOMAIN.fullmatch(n.strip().lower()) for n in names]
        signed = [match.groups() for match in found if match]
        if len(signed) < len(names) or len(names) > _MAX_DOMAINS:
            expected = f'["example.org", "-example.com", …] (≤ {_MAX_DOMAINS})'
            raise UsageError("bad_argument", name="domains", expected=expected)
        only, never = (tuple(name for sign, name in signed if sign == s) for s in ("", "-"))
        return cls(only, never, recency)

    def admits(self, url: str) -> bool:
        """Whether a page's host passes the domain filters."""
        host = f".{urlsplit(url).hostname or ''}".rstrip(".")
        wanted, barred = (
            host.endswith(tuple(f".{_ascii(name)}" for name in names))
            for names in (self.only, self.never)
        )
        return (wanted or not self.only) and not barred

    def is_recent(self, day: str | None) -> bool:
        """Whether a page's date passes the recency filter.

        A page with no date is taken on the provider's word.
        """
        if not (day and self.recency):
            return True
        oldest = datetime.now(UTC) - timedelta(hours=_HOURS[self.recency])
        return date.fromisoformat(day) >= oldest.date()


@dataclass(frozen=True)
class Query:
    """A question as it is put to providers.

    `keywords` holds ways to say it to an index that wants every word, fullest first.

    It is `timely` if its answer changes with time. What it finds is cached for its `owner` alone,
    or the speed of an answer would tell one user what another has asked.
    """

    text: str
    keywords: tuple[str, ...]
    lang: Lang
    filters: Filters
    timely: bool
    owner: str = ""

    @classmethod
    def of(cls, question: str, lang: Lang, filters: Filters) -> Self:
        """Build the query for a question, shortened to what every provider takes."""
        line = one_line(question)
        if len(line) > _MAX_QUERY_LENGTH or line.count(" ") >= _MAX_WORDS:
            line = _gist(ParsedText(line, lang))
        request = ParsedText(line, lang)
        telling = [
            n for n in range(len(request)) if request.is_content(n) and request.key(n) not in _NOW
        ]
        forms = (
            telling,
            [n for n in telling if not request.is_verb(n)],
            [n for n in telling if request.is_specific(n)],
            [n for n in telling if request.is_name(n)],
        )
        keywords = tuple(dict.fromkeys(_spelt(request, form) for form in forms if form))
        said = _THE_LATTER.sub("", request.line()) if _PAST.isdisjoint(request.keys) else ""
        is_about_today = _TIMELY.search(said) or _HOLDS_OFFICE.search(said)
        timely = filters.recency or is_about_today or not _NOW.isdisjoint(request.keys)
        return cls(line, keywords or (line,), lang, filters, bool(timely))

    @property
    def period(self) -> str | None:
        """The recency, for providers that count in days."""
        return "day" if self.filters.recency == "hour" else self.filters.recency

    @property
    def with_sites(self) -> str:
        """The text with `site:` operators, if they fit. Not every engine heeds them anyway."""
        only = " OR ".join(f"site:{name}" for name in self.filters.only)
        line = one_line(" ".join([self.text, only, *(f"-site:{n}" for n in self.filters.never)]))
        return line if len(line) <= 400 and line.count(" ") < 50 else self.text


def _gist(request: ParsedText) -> str:
    """Of a long request, the telling words of its end, where the question usually is."""
    told = [request.at(n).text for n in range(len(request)) if request.is_content(n)]
    kept = list(dict.fromkeys([*told[:3], *told[-_MAX_WORDS // 2 :]]))
    return shorten(" ".join(kept) or request.text[:_MAX_WORDS], _MAX_QUERY_LENGTH)


def _spelt(request: ParsedText, indexes: list[int]) -> str:
    # In capitals, OR and NOT are operators.
    words = (request.at(n).text for n in indexes)
    harmless = (word.lower() if word in ("AND", "OR", "NOT") else word for word in words)
    return " ".join(list(dict.fromkeys(harmless))[:_MAX_KEYWORDS])


def _ascii(domain: str) -> str:
    try:
        return domain.encode("idna").decode()
    except UnicodeError:
        return domain
