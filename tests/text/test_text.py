import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from renvoi._read.chunking import cut
from renvoi._read.outline import Outline
from renvoi._text.language import detect
from renvoi._text.markdown import code_block, inline
from renvoi._text.markers import find_markers
from renvoi._text.sentences import sentences
from renvoi._text.spelling import clean, one_line
from renvoi._text.terms import terms


@pytest.mark.parametrize(
    "expected",
    [
        ["M. Dupont cite l'art. L. 121-1 du code.", "Il a raison."],
        ["César naît en 100 av. J.-C. à Rome.", "Il meurt en 44 av. J.-C.", "Brutus le tue."],
        ["Elle dit : « Partez ! »", "Ils partent…", "Pourquoi ?"],
        ["Version 3.11 is out (see p. 4).", "apt installs it."],
    ],
)
def test_sentences_know_abbreviations_and_quotes(expected):
    text = " ".join(expected)
    assert [text[start:end] for start, end in sentences(text)] == expected


@given(st.text("Ab é.!?…«» \n3[]M"))
def test_sentences_cover_the_text_in_order(text):
    found = [text[start:end] for start, end in sentences(text)]
    assert all(sentence and sentence == sentence.strip() for sentence in found)
    assert " ".join(found).split() == text.split()


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("eleve", "Élèves"),
        ("oeuvre", "ŒUVRES"),
        ("cheval", "chevaux"),
        ("securite", "sécurités"),
        ("installer", "installées"),
        ("bateau", "bateaux"),
    ],
)
def test_french_forms_of_a_word_share_a_term(typed, written):
    assert terms(typed, "fr") == terms(written, "fr")


@given(st.text())
def test_clean_text_is_stable_and_cannot_drive_a_terminal(text):
    cleaned = clean(text)
    assert clean(unicodedata.normalize("NFD", cleaned)) == cleaned
    assert {c for c in cleaned if unicodedata.category(c) == "Cc"} <= {"\n", "\t"}


@pytest.mark.parametrize("marks", ["\u0301\u0316", "\u20d0\u05b0"])
def test_a_pile_of_marks_is_thinned_and_a_row_of_signs_is_not(marks):
    assert len(clean("a" + marks * 30_000)) <= 31
    assert clean("e\u0301" + "─" * 80) == "é" + "─" * 80


def test_the_language_is_told_without_accents():
    assert detect("ou est la cle") == "fr"
    assert detect("Where is the café?") == "en"
    assert detect("Debian") is None
    assert detect("facture Levi's") is None


_MARKUP = st.lists(
    st.sampled_from([*"*_`[]()<>!#&\\~-+=|.1a ", "[1]", "<b>", "&amp;", "![a](x)", "<x:y>"])
).map("".join)


@given(_MARKUP.filter(str.strip))
def test_inline_text_renders_as_itself_and_cites_nothing(text):
    written = inline(text)
    opening, content, _ = MarkdownIt("commonmark").enable("strikethrough").parse(written)
    assert opening.type == "paragraph_open"
    assert {token.type for token in content.children} <= {"text", "code_inline"}
    assert "".join(token.content for token in content.children) == one_line(text)
    assert find_markers(written) == []


@given(st.lists(_MARKUP | st.just("```"), min_size=1).map("\n".join))
def test_a_listing_stays_in_its_fence(text):
    [fence] = MarkdownIt("commonmark").parse(code_block(text))
    assert fence.content == text + "\n"


_RUNS = st.builds(
    lambda piece, times: piece * times,
    st.sampled_from(["Une phrase entière. ", "mot ", "x", "Voici :", "ligne\n"]),
    st.integers(1, 700),
)


@given(st.lists(st.tuples(st.sampled_from(["text", "item", "code", "row", "heading"]), _RUNS)))
def test_excerpts_are_bounded_and_lose_no_text(blocks):
    outline = Outline()
    for kind, text in blocks:
        outline.heading(1, text) if kind == "heading" else outline.add(kind, text)
    outline.close()
    excerpts = cut(outline.blocks, "fr")
    parts = [(e.text, part) for e in excerpts for part in e.parts if part.kind != "heading"]
    kept = "".join(text[part.start : part.end] for text, part in parts)
    assert "".join(kept.split()) == "".join("".join(b.text for b in outline.blocks).split())
    assert all(0 < len(excerpt.text) <= 2500 for excerpt in excerpts)
