import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from renvoi._reports.request import parse_request
from renvoi._text.spelling import fold, one_line

REPORTS = [
    ("Résume le bail", "summary", "le bail"),
    ("Peux-tu me résumer l'avenant, s'il te plaît ?", "summary", "l'avenant"),
    ("Fais-moi une synthèse du contrat Octalis", "summary", "du contrat Octalis"),
    ("Quels sont les points clés du devis ?", "summary", "du devis"),
    ("What's the insurance letter about?", "summary", "the insurance letter"),
    ("Qu'est-ce qui a changé dans le livret ?", "changes", "le livret"),
    ("Quelles sont les modifications apportées par l'avenant ?", "changes", "l'avenant"),
    ("What changed?", "changes", ""),
    ("What does the amendment change?", "changes", "the amendment"),
    ("Compare les deux devis de car", "comparison", "les deux devis de car"),
    ("Quelles différences entre les deux assurances ?", "comparison", "les deux assurances"),
    ("Compare Globétude et Nomadia", "comparison", "Globétude et Nomadia"),
    ("Compare the two moving quotes", "comparison", "the two moving quotes"),
    ("Quelles sont mes prochaines échéances ?", "deadlines", ""),
    ("Résume mes échéances", "deadlines", ""),
    ("Quelles échéances ai-je en mars ?", "deadlines", "en mars"),
    ("List my deadlines for the next 30 days", "deadlines", "for the next 30 days"),
    ("Quels documents parlent d'assurance ?", "listing", "d'assurance"),
    ("Quels mails ai-je reçus de Maëlle ?", "listing", "de Maëlle"),
    ("Which files mention Kestrel?", "listing", "Kestrel"),
]


@pytest.mark.parametrize(("question", "kind", "target"), REPORTS)
def test_a_report_is_known_with_or_without_accents(question, kind, target):
    asked, bare = parse_request(question), parse_request(fold(question))
    assert (asked.kind, asked.target) == (kind, target)
    assert (bare.kind, bare.target) == (kind, fold(target))


@pytest.mark.parametrize(
    "question",
    [
        "Compare les franchises dégât des eaux des deux assurances",
        "Compare les deux devis sur le prix",
        "Compare the monthly price of Kestrel and Bluefin",
        "Compare the cancellation terms of the two movers",
        "Quelle est l'échéance de la facture ?",
        "De combien le loyer a-t-il augmenté ?",
        "pièces à fournir",
        "Quels documents faut-il fournir ?",
        "Quelles factures dépassent 1 000 € ?",
        "What changed in Python 3.11?",
        "What's new in version 3.11?",
        "Quelle est la différence entre un CDD et un CDI ?",
        "Quelle est la différence entre la facture de juin et celle de juillet ?",
        "De quoi parle le film 28 jours plus tard ?",
        "Que dit le bail sur les animaux ?",
    ],
)
def test_an_ordinary_question_is_no_report(question):
    assert parse_request(question) is None


@pytest.mark.parametrize(
    "question",
    ["Compare les devis sur le prix et le délai", "Compare le prix et le délai des deux devis"],
)
def test_criteria_come_before_or_after_the_documents(question):
    assert parse_request(question).criteria == ("le prix", "le délai")


def test_a_summary_may_be_of_a_section():
    asked = parse_request("Résume l'article 4 du bail")
    assert (asked.section, asked.target) == ("article 4", "bail")


@settings(max_examples=150)
@given(st.text("abcé œ'-.,1", min_size=1, max_size=40))
def test_a_target_is_given_as_it_was_typed(rest):
    question = one_line(f"Résume le bail {rest}")
    assert f"Résume {parse_request(question).target}" == question.rstrip(" .'-")
