"""A search with no engine: the providers' own results, with no page read and no model."""

from functools import lru_cache

from .._conversation import checked_question, language_of
from .._errors import UsageError, speaking
from .._follow.intent import SMALL_TALK, intent_of
from .._follow.resolve import parse
from .._settings import load_settings
from .client import Web
from .providers.base import RESULTS, Hit
from .query import Filters, Query


def search(question: str) -> list[Hit]:
    settings = load_settings()
    with speaking(settings.lang):
        question = checked_question(question)
    lang = language_of(question, None, settings.lang)
    with speaking(lang):
        if not settings.web:
            raise UsageError("web_unavailable")
        if intent_of(parse(question, lang)) in SMALL_TALK:
            return []
        web = _web(frozenset(settings.values.items()))
        return web.hits(Query.of(question, lang, Filters()))[:RESULTS]


@lru_cache(maxsize=1)
def _web(values: frozenset[tuple[str, str]]) -> Web:
    """Kept between calls, for its cache and the pauses that servers asked for."""
    return Web(dict(values))
