"""Stored answers of the shapes that every interface must show."""

from renvoi import Answer, Citation, Notice, Sentence, Source
from renvoi._core.drafts import own_words

OLD, NEW = "Le loyer est de 780 euros.", "Le loyer est de 815 euros."
EARLIER = "*Auparavant (Bail, 18 août 2023) :*"
DECLINED = "Je n'ai rien trouvé. Vous pouvez aussi étendre la recherche au web (`--scope both`)."
OLD_PAGE = Notice(
    "old_source",
    "La source 1 date du 2019-01-02 : les choses ont pu changer depuis. Au besoin, limitez la "
    "recherche aux pages récentes (« --recency year »).",
)


def _sources(cited):
    return [
        Source(
            1, "document", None, "a.pdf", "", 1, "fr", "2025-03-03", NEW, cited, label="Avenant"
        ),
        Source(2, "document", None, "b.pdf", "", 2, "fr", "2023-08-18", OLD, cited, label="Bail"),
    ]


def _answer(text, sentences, sources, notices=()):
    abstained = not any(source.cited for source in sources)
    question, timings = "Quel est le loyer ?", {"total": 0.1}
    return Answer(
        None,
        question,
        "fr",
        "documents",
        text,
        abstained,
        None,
        sentences,
        sources,
        [*notices],
        timings,
    )


def with_remark(*, as_sentence, notices=()):
    """Two quotes, and between them a line in Renvoi's own words."""
    text = f"{NEW} [1]\n\n{EARLIER}\n\n{OLD} [2]"

    def sentence(said, *rest):
        return Sentence(said, text.index(said), text.index(said) + len(said), *rest)

    def quote(number, said):
        cited = [Citation(number, said, 0, len(said))]
        return sentence(f"{said} [{number}]", "supported", "citation exacte", cited)

    remark = [sentence(EARLIER, "unchecked", "aucune affirmation à vérifier", [])]
    sentences = [quote(1, NEW), *(remark if as_sentence else []), quote(2, OLD)]
    return _answer(text, sentences, _sources(True), notices)


def with_closest_passages():
    return _answer(*own_words(DECLINED, "fr"), _sources(False))
