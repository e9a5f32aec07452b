"""Taking a question on papers apart."""

from datetime import date
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from renvoi._follow.conversation import language_of
from renvoi._question.parts import split_parts
from renvoi._question.question import parse_question
from renvoi._question.shorthand import spell_out, without_courtesies
from renvoi._question.values import values_in
from renvoi._search.papers.matching import Wording
from renvoi._text.identifiers import find_identifiers
from renvoi._text.periods import find_periods, month_of, periods_and_spans, spell_period

TODAY = date(2026, 1, 15)


@pytest.mark.parametrize(
    ("text", "periods"),
    [
        ("en mars", ["mars"]),
        ("d'aout 2025 et de 09/2025", ["août 2025", "septembre 2025"]),
        ("l'an dernier", ["2025"]),
        ("le mois dernier", ["décembre 2025"]),
        ("au 2e trimestre 2025", ["avril 2025 – juin 2025"]),
        ("saison 2024-2025", ["septembre 2024 – août 2025"]),
        ("on Nov 27", ["27 novembre"]),
        ("May I pay in May?", ["mai"]),
        ("la facture 2024-SP-031 de 2 025 €", []),
    ],
)
def test_periods(text, periods):
    assert [spell_period(found.period, "fr") for found in find_periods(text, TODAY)] == periods


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("facture F26-0907, code E21", ["f26-0907", "e21"]),
        ("client 8841203", ["8841203"]),
        ("le 1er à 18h35, 80go, 24h/24, en 2025-2026, le 03/04/2025, 44000 Nantes", []),
    ],
)
def test_identifiers(text, codes):
    assert find_identifiers(text) == codes


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("Combien je paie par mois ?", "amount"),
        ("combien de temps dure la garantie", "duration"),
        ("j'appelle qui en cas de panne", "phone"),
        ("How much was the rent when we moved in?", "amount"),
        ("Qui est le syndic ?", "person"),
        ("Que comprend le forfait ?", None),
        ("Puis-je payer le loyer en espèces ?", None),
    ],
)
def test_the_kind_of_value_that_is_wanted(question, wanted):
    assert next(iter(parse_question(question, "fr", TODAY).wanted), None) == wanted


def test_values_are_told_apart():
    text = "Le 4 mai 2025, 1 340,50 € soit 20 %, sous huit jours, au 02 61 91 40 12."
    assert values_in(text, "amount") == {"1 340,50 €"}
    assert values_in(text, "percent") == {"20 %"}
    assert values_in(text, "duration") == {"huit jours"}
    assert "02 61 91 40 12" in values_in(text, "phone")


def test_an_everyday_word_has_the_papers_words_in_both_languages():
    [term] = parse_question("le proprio", "fr", TODAY).terms
    assert {"bailleur", "landlord"} <= {synonym.text for synonym in term.synonyms}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("c cb pdt les vacances", "c'est combien pendant les vacances"),
        ("jai le droit davoir un chat", "j'ai le droit d'avoir un chat"),
        ("payer par cb, en C ou en c pour voir", "payer par cb, en C ou en c pour voir"),
        ("Pourriez-vous me dire où est la cave, je vous prie", "où est la cave"),
        ("merci", "merci"),
    ],
)
def test_short_forms_and_courtesies(typed, meant):
    assert without_courtesies(spell_out(typed)) == meant


def test_between_and_is_one_part():
    assert split_parts("le prix et le délai ?") == ["le prix", "le délai ?"]
    assert len(split_parts("l'écart entre le bail et l'avenant")) == 1


_WORDS = (
    "et le 31 29 février mars 2024 T5 T1 l'an dernier 13/2025 œuf ﬁn F-12 autre ? avant 0".split()
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(_WORDS), max_size=10).map(" ".join))
def test_any_question_parses_and_its_periods_are_in_order(text):
    mentions = find_periods(text, TODAY)
    assert all(a.end <= b.start for a, b in pairwise(mentions))
    question = parse_question(text, "fr", TODAY)
    assert all(
        period.first <= period.last and period.overlaps(period) for period in question.periods
    )


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("numero d'urgence du syndic", "phone"),
        ("faut composer quel numéro ?", "phone"),
        ("what's the helpline number", "phone"),
        ("numéro de contrat", "code"),
        ("how much is my phone bill", "amount"),
        ("How far ahead must I book?", "duration"),
        ("how much unpaid leave can I take", "duration"),
        ("How large is the excess?", "amount"),
        ("How large is the garden?", "number"),
        ("what's the loan rate", "percent"),
        ("What did the pass cost when Ada joined?", "amount"),
        ("je sors combien de ma poche", "amount"),
        ("Combien ça coûte et quand faut-il payer ?", "date"),
    ],
)
def test_a_word_wants_another_kind_of_value_in_another_phrase(text, kind):
    assert parse_question(text, "fr", TODAY).wanted[0] == kind


@pytest.mark.parametrize(
    ("text", "telling"),
    [
        ("ils demandent quel acompte", ["acompte"]),
        ("date de la demande", ["demande"]),
        ("je peux mettre un vélo chez maman ?", ["velo"]),
        ("quel numéro composer pour le gaz", ["gaz"]),
        ("prix du téléphone", ["telephone"]),
    ],
)
def test_words_that_only_carry_a_question_are_not_required(text, telling):
    assert [t.word for t in parse_question(text, "fr", TODAY).terms if t.is_telling] == telling


@pytest.mark.parametrize(
    ("text", "lang", "said"),
    [
        ("les vélos", "fr", "Tout vélo est rangé."),
        ("un pneu", "fr", "Les pneus sont exclus."),
        ("le DPE", "fr", "Diagnostic de performance énergétique : C"),
        ("the APY", "en", "Annual percentage yield: 3%"),
    ],
)
def test_a_plural_or_an_acronym_finds_the_papers_words(text, lang, said):
    [term] = parse_question(text, lang, TODAY).terms
    assert Wording(said, lang).match(term)
    assert not Wording("Le loyer est payé.", lang).match(term)


@pytest.mark.parametrize(
    ("text", "holds_june"),
    [
        ("du 1er avril 2027 au 31 mars 2028", True),
        ("1 April 2027 to 31 March 2028", True),
        ("avril 2027 – mars 2028", True),
        ("signé le 1er avril 2027, payé le 31 mars 2028", False),
    ],
)
def test_a_span_holds_the_months_between_its_ends(text, holds_june):
    june = month_of(2027, 6)
    assert any(period.overlaps(june) for period in periods_and_spans(text)) == holds_june


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("Renata's net pay on December 11", "en"),
        ("boiler warranty", "en"),
        ("lease deposit", "en"),
        ("salaire brut mars", "fr"),
        ("garantie chaudiere", "fr"),
        ("F26-0907", None),
    ],
)
def test_bare_keywords_have_a_language(text, lang):
    for default in "fr", "en":
        assert language_of(text, None, default) == (lang or default)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Appelez le 15 ou le 3949.", 2),
        ("Il part le 31 août, et rend les clés le 18 septembre.", 0),
        ("Le loyer est dû le 15 de chaque mois.", 0),
    ],
)
def test_a_day_of_the_month_is_no_short_phone_number(text, count):
    assert len(values_in(text, "phone")) == count
