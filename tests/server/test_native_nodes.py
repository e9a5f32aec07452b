"""The tree that the page draws, and the search for a passage on a PDF's page."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from renvoi._core.types import Sentence
from renvoi._render.nodes import nodes_of
from renvoi._server.highlights import align
from renvoi._text.markdown import inline
from renvoi._text.splitter import split


def sentences_of(text):
    pieces = (piece for piece in split(text) if piece.kind != "aside")
    return [Sentence(p.text, p.start, p.end, "unchecked", "", []) for p in pieces]


def leaves(nodes):
    for node in nodes:
        yield from leaves(node.children) if node.kind == "element" else [node]


def sketch(nodes):
    def one(node):
        if node.kind == "element":
            return f"{node.tag}{node.start or ''}({sketch(node.children)})"
        return (
            node.text if node.kind == "text" else f"^{node.source}" if node.kind == "cite" else "¶"
        )

    return "".join(map(one, nodes))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Il pleut 🌧 [1]. Il vente [2, 3].", "p(Il pleut 🌧 ^1.¶ Il vente ^2^3.¶)"),
        ("**Il pleut.** _Il vente._", "p(strong(Il pleut.)¶ em(Il vente.)¶)"),
        ("## Temps\n\n3. Pluie [1]\n4. Vent", "heading(Temps¶)ol3(li(p(Pluie ^1¶))li(p(Vent¶)))"),
        ("```py\nx = a[1]\n```", "pre(x = a[1])¶"),
        ("Voir `a[1]` et \\[2\\].", "p(Voir code(a[1]) et [2].¶)"),
        (
            "| A | B |\n|--|--|\n| x | y [1] |",
            "table(thead(tr(th(A)th(B ¶)))tbody(tr(td(x)td(y ^1 ¶))))",
        ),
        ("Un <img src=x onerror=f()> ici.", "p(Un <img src=x onerror=f()> ici.¶)"),
        ("Un [lien](javascript:f()) ici.", "p(Un [lien](javascript:f()) ici.¶)"),
        ("Une ![vue](http://a.test/i.png) ici.", "p(Une !vue (http://a.test/i.png) ici.¶)"),
    ],
)
def test_markdown_becomes_nodes_tied_to_sentences(text, expected):
    assert sketch(nodes_of(text, sentences_of(text))) == expected


def test_a_quoted_listing_keeps_its_marker():
    text = "```\nls\nx[1]\n```\n[2]"
    quoted = Sentence(text, 0, len(text), "supported", "", [])
    assert sketch(nodes_of(text, [quoted])) == "pre(ls\nx[1])p(^2¶)"


def test_text_belongs_to_its_sentence_and_a_draft_to_none():
    text = "Il **pleut** [1]. Il vente. Il nei"
    found = [n for n in leaves(nodes_of(text, sentences_of(text)[:2])) if n.kind == "text"]
    said = {i: "".join(n.text for n in found if n.sentence == i) for i in (0, 1, None)}
    assert said == {0: "Il pleut .", 1: "Il vente.", None: "  Il nei"}


FRAGMENTS = [*"|*_`>#-\\[]()<@ \n", "\n\n", "```", "~~~", "|--|--|\n", "[1]", "1. ", "    "]
FRAGMENTS += ["Mot", "é🌴", ". ", "](http://a.test/", "&#64;", "\r\n", '"']


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join))
def test_every_sentence_ends_once_and_no_sign_shows(text):
    sentences = sentences_of(text)
    found = list(leaves(nodes_of(text, sentences)))
    assert sorted(n.sentence for n in found if n.kind == "end") == list(range(len(sentences)))
    shown = "".join(node.text for node in found if node.kind == "text")
    assert not any(word in shown for word in ("start", "cite", "end"))


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=20).map("".join))
def test_a_quote_cannot_forge_a_citation(quote):
    text = inline(f"Le {quote} fin") + " [7]"
    found = leaves(nodes_of(text, [Sentence(text, 0, len(text), "supported", "", [])]))
    assert [node.source for node in found if node.kind == "cite"] == [7]


def test_a_passage_is_found_across_hyphens_ligatures_and_notes():
    page = "Le phare est haut.\r\nLe phare est magni\x02ﬁque12 au\r\ncoucher du soleil. Fin."
    places = align("Le phare est magnifique au coucher du soleil.", page)
    assert page[min(places.values()) : max(places.values()) + 1] == page[20:-6]
    assert align("Le phare est une tour qui guide les navires la nuit.", page) == {}


@given(st.text(max_size=30), st.text("abcdé \n", min_size=1, max_size=300), st.text(max_size=30))
def test_every_letter_of_a_passage_on_the_page_gets_a_place(before, passage, after):
    places = align(passage, before + passage + after)
    assert list(places) == [index for index, letter in enumerate(passage) if letter.isalpha()]
