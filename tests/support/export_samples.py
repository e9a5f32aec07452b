"""An answer with all that an export must keep, and text that must stay text."""

from renvoi import Answer, Citation, Notice, Sentence, Source
from renvoi._core.types import Computation
from renvoi._text.markdown import inline

NAMES = "Zoë Œuvray, Дмитрий Орлов, Σοφία, Nguyễn Thị, 山田太郎, 김민준"
RENT = "Le loyer est fixé à 1 890,00 € « hors charges »."
CODE = '#panic("x") $x$ <b>&amp; //c'
FORMULA = '=HYPERLINK("http://example.invalid")'
PASSAGE = f"{RENT} Signé : {NAMES}, محمد. {CODE} Fin le 31 mars 2027."
SOURCE = Source(
    1, "document", "d1", "Bail", "file:///home/zoe/bail.pdf", 3, "fr", None, PASSAGE, True
)
ROWS = Computation(
    *("sum", "somme", 3, "15.5", "EUR", ["Date", "Code", "Quantité"], [False, False, True]),
    *([["2025-03-01", "007", "12,5"], ["2025-03-02", "=1+1", "3"]], [], False),
)


def answer_of(*pieces):
    """A piece is Markdown, or a sentence: its text, its quote, perhaps a verdict and a reason."""
    text, sentences = "", []
    for piece in pieces:
        if isinstance(piece, tuple):
            piece, quote, verdict, reason = (*piece, "supported", "citation exacte")[:4]
            start = PASSAGE.index(quote)
            citation = Citation(1, quote, start, start + len(quote))
            span = len(text), len(text) + len(piece)
            sentences.append(Sentence(piece, *span, verdict, reason, [citation]))
        text += piece
    notices = [Notice("old_source", "La source 1 date de 2019.")]
    return Answer(
        "t",
        "Que dit le bail ?",
        "fr",
        "documents",
        text,
        False,
        None,
        sentences,
        [SOURCE],
        notices,
        {},
    )


def deadline(words):
    return "- **31 mars 2027** : ", (f"{words} [1]", "Fin le 31 mars 2027.")


SAMPLE = answer_of(
    "### Loyer\n\n",
    (f"{RENT} [1]", RENT),
    " ",
    ("Il est de 900 € [1].", RENT, "contradicted", "la source dit 1 890,00 €, pas 900 €"),
    "\n\n",
    (f"Signé : {NAMES}, محمد. [1]", NAMES),
    "\n\n",
    (f"{inline(CODE)} [1]", CODE),
    "\n\n| Critère | Offre |\n|---|---|\n| Prix | ",
    ("1 890,00 € [1]", RENT),
    f" |\n| Lien | {FORMULA} |\n| Téléphone | 0612345678 |\n| Vide | |\n\n",
    *deadline("fin du bail; état des lieux, clés"),
    "\n  - préavis de 3 mois\n- **Mars 2027** : pas une date entière\n- Le **2 avril 2027** non "
    "plus",
)
