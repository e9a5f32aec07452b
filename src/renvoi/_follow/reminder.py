"""The line that tells a model what a follow-up leans on. It quotes, and guesses nothing."""

from .._text.language import Lang, Wording
from .._text.markers import strip_markers
from .._text.spelling import one_line, shorten

QUESTION_LENGTH = 200
ANSWER_LENGTH = 240

_WORD = Wording(
    "Dans la demande, « {word} » renvoie au sujet de la question précédente : « {question} »",
    'In the request, "{word}" refers to the subject of the earlier question: "{question}"',
)
_ELLIPSIS = Wording(
    "La demande fait suite à la question précédente : « {question} »",
    'The request follows on from the earlier question: "{question}"',
)
_ANSWER = Wording(" ; début de la réponse : « {answer} »", '; start of the answer: "{answer}"')


def reminder(word: str | None, question: str, answer: str, lang: Lang) -> str:
    opening = _WORD if word else _ELLIPSIS
    line = opening(lang, word=one_line(word or ""), question=_quote(question, QUESTION_LENGTH))
    start = _quote(answer, ANSWER_LENGTH)
    return line + _ANSWER(lang, answer=start) if start else line


def _quote(text: str, limit: int) -> str:
    return shorten(one_line(strip_markers(text)), limit)
