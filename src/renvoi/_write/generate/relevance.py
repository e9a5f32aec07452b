"""Whether a model's reply answers the question, or only says true things beside it."""

from collections.abc import Callable, Sequence
from functools import partial

from renvoi._check.claims import declines, opens_with_a_reply
from renvoi._core.types import Sentence, Source
from renvoi._llm.prompt import PromptInput
from renvoi._models.scorers import Scorer
from renvoi._text.markers import strip_markers
from renvoi._write.quote.answer_type import holds_expected
from renvoi._write.select import Selection
from renvoi._write.step import WriteTools

# The reranker's score, under which a sentence is about something else.
_OFF_TOPIC = -4.5


def answers_by_relevance(question: str, scorer: Scorer, sentence: str, source: Source) -> bool:
    """Whether a sentence is on a question's topic, and holds the kind of thing that it wants."""
    holds = holds_expected(question, sentence)
    if holds is False:
        return False
    # An open request, such as « raconte-moi… », has answers that share none of its words.
    if holds is None and "?" not in question:
        return True
    return scorer.score(question, [f"{source.label or source.title}. {sentence}"])[0] > _OFF_TOPIC


def is_beside_the_question(
    sentences: Sequence[Sentence],
    sources: Sequence[Source],
    answers_question: Callable[[str, Source], bool],
) -> bool:
    """Whether all that a reply claims is supported, and yet none of it answers.

    « Oui » and « Non » answer by themselves. An item of a list only does with the rest of it.
    """
    claims = [sentence for sentence in sentences if sentence.verdict != "unchecked"]
    if not claims or any(sentence.verdict != "supported" for sentence in claims):
        return False
    if opens_with_a_reply(claims[0].text):
        return False
    by_number = {source.number: source for source in sources}
    cited = [(strip_markers(claim.text), by_number[claim.citations[0].source]) for claim in claims]
    if len(sentences) > 1:
        whole = " ".join(strip_markers(sentence.text) for sentence in sentences)
        cited.append((whole, cited[0][1]))
    return not any(answers_question(text, source) for text, source in cited)


def is_beside_in_turn(
    sentences: list[Sentence], prompt_input: PromptInput, selection: Selection, tools: WriteTools
) -> bool:
    """Whether a reply fails to answer. If it says that the answer is not known, it does answer."""
    if prompt_input.task != "answer" or any(declines(sentence.text) for sentence in sentences):
        return False
    answers_question = selection.answers_question
    if answers_question is None:
        reranker, _ = tools.reranker.get(prompt_input.lang)
        if reranker is None:
            return False
        question = prompt_input.query or prompt_input.question
        answers_question = partial(answers_by_relevance, question, reranker)
    return is_beside_the_question(sentences, selection.sources, answers_question)


def only_declines(sentences: list[Sentence]) -> bool:
    """Whether a reply claims nothing, and says that the answer is not known."""
    claims_nothing = all(sentence.verdict == "unchecked" for sentence in sentences)
    return claims_nothing and any(declines(sentence.text) for sentence in sentences)
