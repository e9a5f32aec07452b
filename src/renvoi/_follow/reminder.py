"""The line that reminds a language model of what a follow-up refers to. It only quotes."""

from renvoi._text.language import LANGUAGES, Bilingual, Lang
from renvoi._text.markers import strip_markers
from renvoi._text.spelling import one_line, shorten

MAX_QUOTED_QUESTION_CHARS = 200
MAX_QUOTED_ANSWER_CHARS = 240

_WORD = Bilingual(
    "Dans la demande, « {word} » renvoie au sujet de la question précédente : « {question} »",
    'In the request, "{word}" refers to the subject of the earlier question: "{question}"',
)
_ELLIPSIS = Bilingual(
    "La demande fait suite à la question précédente : « {question} »",
    'The request follows on from the earlier question: "{question}"',
)
_ANSWER = Bilingual(" ; début de la réponse : « {answer} »", '; start of the answer: "{answer}"')


def write_reminder(word: str | None, question: str, answer: str, lang: Lang) -> str:
    """One line that ties `word`, or the whole request, to an earlier question and its answer."""
    opening = _WORD if word else _ELLIPSIS
    line = opening(
        lang, word=one_line(word or ""), question=_quote(question, MAX_QUOTED_QUESTION_CHARS)
    )
    start = _quote(answer, MAX_QUOTED_ANSWER_CHARS)
    return line + _ANSWER(lang, answer=start) if start else line


def without_answer(reminder: str) -> str:
    """Return a reminder that only quotes the earlier question."""
    for lang in LANGUAGES:
        reminder = reminder.partition(_ANSWER(lang, answer="")[:-3])[0]
    return reminder


def _quote(text: str, limit: int) -> str:
    return shorten(one_line(strip_markers(text)), limit)
