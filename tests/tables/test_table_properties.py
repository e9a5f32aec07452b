"""Whatever is typed or stored, computing gives a right result or a refusal, and never crashes."""

from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ledger_samples import TODAY, outcome_of, write_samples

from renvoi import Engine
from renvoi._tables.columns import Entry, typed_column
from renvoi._tables.refusals import refusal_in_words
from renvoi._tables.report import computation_of
from renvoi._tables.run import Result
from renvoi._tables.wording import read_wording
from renvoi._tables.working import caveats_of
from renvoi._text.values import parse_value

PIECES = """
    total | combien | combien de | combien de fois | moyenne | la plus grosse | le moins | top 3
    | dernière | écart entre | pourcentage | quelles | qui | et | hors | par mois | par catégorie
    | par client | dépenses | recettes | ai-je dépensé | en mars | avril 2025 | depuis mai | 2024
    | avant le 31 février | de janvier à juin | plus de 100 € | entre 5 et 9999999999999999999
    | restaurants | carburant | Léa | heures | km | mugs | customer | le mois d'avant | s1 0000
""".split("|")
QUESTIONS = st.lists(st.sampled_from([piece.strip() for piece in PIECES]), max_size=5).map(" ".join)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ledgers")
    write_samples(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RENVOI_VECTORS", "off")
        with Engine(tmp_path_factory.mktemp("home"), web=False) as engine:
            engine.add(folder)
            yield engine


@given(st.text(max_size=80) | QUESTIONS)
def test_the_words_of_a_question_are_spans_of_it(question):
    wording = read_wording(question, "fr", TODAY)
    for word in wording.words:
        assert word.text == "pas" or wording.text.startswith(word.text, word.start)


@settings(max_examples=120)
@given(QUESTIONS, QUESTIONS)
def test_any_thread_gets_a_result_a_refusal_or_nothing(library, first, second):
    for thread in ([f"total {first}"], [first], [f"et {second}", f"total des dépenses {first}"]):
        outcome = outcome_of(library, *thread)
        if isinstance(outcome, Result):
            assert len(computation_of(outcome, "fr").rows) <= outcome.count
            assert all(caveats_of(outcome, "en"))
        elif outcome:
            assert refusal_in_words(outcome, "fr")


@given(
    st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=20),
    st.sampled_from([(" ", ","), (",", "."), (".", ","), ("", "."), ("'", ".")]),
)
def test_amounts_are_stored_exactly_however_they_are_written(cents, signs):
    amounts = [Decimal(each) / 100 for each in cents]
    texts = [
        f"{each:,.2f}".replace(",", "_").replace(".", signs[1]).replace("_", signs[0])
        for each in amounts
    ]
    column = typed_column("Montant", [Entry(text, *parse_value(text, None)) for text in texts])
    assert [column.number(value) for value in column.values] == amounts
