"""What the reader is told of a model, and of a reply that was not kept whole."""

from renvoi._core.errors import explain
from renvoi._core.types import Notice
from renvoi._llm.errors import ChatError
from renvoi._llm.prompt import PromptInput
from renvoi._text.language import Bilingual

HOSTED = Bilingual(
    "Ce modèle est hébergé : {host} reçoit vos questions, la conversation et les passages trouvés. "
    "Pour qu'ils restent chez vous, utilisez un modèle local, ou aucun.",
    "This model is hosted: {host} receives your questions, the thread and the passages found. To "
    "keep them with you, use a local model, or none.",
)
_HELD = Bilingual(
    "Mode strict : {n} phrase{s} retirée{s}, faute de confirmation par les sources. Sans ce mode, "
    "tout s'affiche, avec les raisons.",
    "Strict mode: {n} sentence{s} held back, which the sources do not confirm. Without it, all "
    "is shown, with the reasons.",
)
BESIDE = Bilingual(
    "Ce que le modèle a écrit ne répondait pas à la question.",
    "What the model wrote did not answer the question.",
)
NOT_CONFIRMED = Bilingual(
    "Le modèle n'a rien écrit que les sources confirment en entier.",
    "The model wrote nothing that the sources wholly confirm.",
)
QUOTES_INSTEAD = Bilingual(
    " Des citations exactes tiennent lieu de réponse.", " Exact quotes stand in for the answer."
)
_SAME_AGAIN = Bilingual(" La réponse précédente est reprise.", " The last answer is given again.")
_INCOMPLETE = Bilingual(" La réponse est incomplète.", " The answer is incomplete.")


def failure_notices(
    prompt_input: PromptInput, fault: ChatError | None, held: int, *, falls_back: bool
) -> list[Notice]:
    """Say what cut the reply short, what strict mode left out, and what is given instead."""
    lang, instead = prompt_input.lang, ""
    if falls_back:
        instead = (_SAME_AGAIN if prompt_input.task == "rework" else QUOTES_INSTEAD)(lang)
    notices = []
    if fault:
        notices.append(Notice(fault.code, explain(fault, lang) + (instead or _INCOMPLETE(lang))))
    if held:
        message = _HELD(lang, n=held, s="s" if held > 1 else "")
        notices.append(Notice("sentences_held", message if fault else message + instead))
    return notices
