"""Renvoi's messages for someone who has no terminal: in the page, and by voice.

Messages are written for the command, and threads store them so. Here they lose their commands,
options, variables and ids, and the English causes that libraries give.
"""

import re
from dataclasses import replace

from renvoi._core.errors import RenvoiError, details_of, explain
from renvoi._core.types import Answer, Notice
from renvoi._text.language import Bilingual, Lang

_COMMAND = re.compile(
    r"""[«"`] ?renvoi [a-z]+|(?<![^\s(`"])--[a-z]|RENVOI_[A-Z]|\b(?:scope|if_exists)="""
    r"|/openapi\.json|sys\.executable"
)
_ASIDE = re.compile(r" \((?:[^()]|\([^()]*\))*\)")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?]) (?=[A-ZÀ-Ý«\"])")
# What these put in brackets is a library's or a server's own message.
_FOREIGN_CAUSE = re.compile(
    r"model_\w+|writer_\w+|web_\w+|\w+_unavailable|pages_unread|snippet_only|ocr_failed|reader_crashed"
    r"|voice_program_failed"
)

_TELL_THE_OPERATOR = Bilingual(
    "Si cela dure, prévenez qui a installé Renvoi.", "If this lasts, tell whoever set Renvoi up."
)
_NOTHING = Bilingual("", "")
# What stands for a remedy that took a command.
_REMEDIES = {
    "vectors_incomplete": Bilingual(
        "Reposez la question dans un moment.", "Ask again in a moment."
    ),
    "source_gone": Bilingual(
        "Remettez-le à sa place, ou retirez-le de la bibliothèque.",
        "Put it back, or remove it from the library.",
    ),
    "source_changed": Bilingual(
        "Vérifiez qu'il s'ouvre, puis reposez la question.", "Check that it opens, then ask again."
    ),
    "model_unreachable": Bilingual(
        "Démarrez le serveur du modèle, puis réessayez.",
        "Start the model's server, then try again.",
    ),
    "writer_no_disk": Bilingual("Libérez de l'espace.", "Free some space."),
    "model_stalled": Bilingual("Réessayez.", "Try again."),
    "model_overflow": Bilingual("Raccourcissez la question.", "Shorten the question."),
    "shared_document": Bilingual(
        "Seul qui administre Renvoi peut le retirer.", "Only whoever runs Renvoi can remove it."
    ),
    "web_providers": _NOTHING,
    "web_unavailable": _NOTHING,
    "name_taken": _NOTHING,
}
_OUT_OF_DATE = Bilingual(
    "Le serveur n'a pas compris la page. Rechargez-la, puis réessayez.",
    "The server did not understand the page. Reload it, then try again.",
)
# By code, or for a wrong argument by its name.
_ERRORS = {
    "document_not_found": Bilingual(
        "Ce document a été retiré de la bibliothèque. Choisissez-en un autre.",
        "This document was removed from the library. Choose another.",
    ),
    "thread_not_found": Bilingual(
        "Cette conversation a été supprimée. Posez votre question dans une nouvelle.",
        "This thread was deleted. Ask your question in a new one.",
    ),
    "bad_argument subject": Bilingual(
        "Ce sujet ne contient aucun mot. Écrivez de quoi parle la question.",
        "This subject holds no word. Type what the question is about.",
    ),
    "bad_argument title": Bilingual(
        "Le titre est vide. Écrivez-en un.", "The title is empty. Type one."
    ),
    "bad_argument name": Bilingual(
        "Ce fichier n'a pas de nom. Renommez-le.", "This file has no name. Rename it."
    ),
    **dict.fromkeys(
        ("bad_argument", "bad_body", "bad_field", "missing_field", "no_such_route", "wrong_method"),
        _OUT_OF_DATE,
    ),
}


def without_commands(text: str) -> str:
    """Return one of Renvoi's own texts without the asides and sentences that name a command."""
    return " ".join(_sentences(text, _NOTHING.en, drops_causes=False))


def plain_message(code: str, message: str, lang: Lang) -> str:
    """Return the message of a notice or a failure, with a remedy that takes no command."""
    remedy = _REMEDIES.get(code, _TELL_THE_OPERATOR)(lang)
    drops_causes = lang == "fr" and bool(_FOREIGN_CAUSE.fullmatch(code))
    return " ".join(_sentences(message, remedy, drops_causes=drops_causes))


def plain_error(error: RenvoiError, lang: Lang) -> str:
    """Return an error's message, with no id and no name of a field."""
    argument = details_of(error).get("name", _NOTHING).en
    if wording := _ERRORS.get(f"{error.code} {argument}") or _ERRORS.get(error.code):
        return wording(lang)
    return plain_message(error.code, explain(error, lang), lang)


def plain_answer(answer: Answer) -> Answer:
    """Return an answer with its notices, and the words of an abstention, made plain."""
    notices = [
        Notice(notice.code, plain_message(notice.code, notice.message, answer.lang))
        for notice in answer.notices
    ]
    answer = replace(answer, notices=notices)
    if not answer.abstained:
        return answer
    text, position, sentences = "", 0, []
    for sentence in answer.sentences:
        text += answer.text[position : sentence.start]
        said = sentence.text if sentence.citations else without_commands(sentence.text)
        sentences.append(replace(sentence, text=said, start=len(text), end=len(text) + len(said)))
        text, position = text + said, sentence.end
    return replace(answer, text=text + answer.text[position:], sentences=sentences)


def _sentences(text: str, remedy: str, *, drops_causes: bool) -> list[str]:
    """The sentences to keep. The first says what happened, so it always stays."""

    def aside(found: re.Match[str]) -> str:
        return "" if drops_causes or _COMMAND.search(found[0]) else found[0]

    kept, *others = _SENTENCE_BREAK.split(_ASIDE.sub(aside, text))
    sentences = [kept]
    for sentence in others:
        if not _COMMAND.search(sentence):
            sentences.append(sentence)
        elif remedy and remedy not in sentences:
            sentences.append(remedy)
    return sentences
