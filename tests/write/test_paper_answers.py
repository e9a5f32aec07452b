"""Answers from everyday papers, with the real models."""

import pytest
from home_papers import LEASE, PAYSLIPS, write_papers

from renvoi import Engine
from renvoi._core.concurrency import result_of
from renvoi._engine.look_up import look_up
from renvoi._follow.step import follow
from renvoi._search.step import SearchTools


@pytest.fixture(scope="module")
def papers(tmp_path_factory):
    home = tmp_path_factory.mktemp("papers")
    with Engine(home / "home", web=False) as engine:
        assert not engine.add(write_papers(home / "files")).failed
        yield engine


def document(engine, name):
    return next(each for each in engine.documents() if each.url.endswith(name))


@pytest.mark.parametrize(
    ("question", "quotes"),
    [
        ("Quel est le net payé en avril 2025 ?", ["Net payé : 1 963,57 €"]),
        ("salaire brut mars", ["Salaire brut : 2 410,00 €"]),
        ("solde de conges sur le dernier bulletin", ["Solde de congés payés : 9 jours"]),
        ("Quel est le montant du devis QS-874 ?", ["Total TTC : 1 500,00 €"]),
        ("c cb la caution", ["Le dépôt de garantie est de 700 €."]),
        ("montant du depot de garentie", ["Le dépôt de garantie est de 700 €."]),
        (
            "Quelle est la provision sur charges ?",
            ["La provision sur charges est de 60 € par mois."],
        ),
    ],
)
def test_the_answer_is_the_one_field_or_sentence(papers, question, quotes):
    answer = papers.ask(question, history=[])
    assert [c.quote for sentence in answer.sentences for c in sentence.citations] == quotes


def test_a_look_alike_is_named_in_the_answer_and_in_its_source(papers):
    answer = papers.ask("net imposable mai 2025", history=[])
    assert answer.text == "*Bulletin de paie, mai 2025 :* Net imposable : 1 999,78 € [1]"
    assert (
        answer.sources[0].label == document(papers, "doc.md").label == "Bulletin de paie, mai 2025"
    )


@pytest.mark.parametrize(
    ("question", "in_force", "earlier"),
    [
        ("Quel est le loyer ?", "755 €", "720 €"),
        ("Quand a lieu le stage de voile ?", "21 juillet", " 7 juillet"),
    ],
)
def test_the_value_in_force_leads_and_the_earlier_one_follows(papers, question, in_force, earlier):
    first, second = papers.ask(question, history=[]).text.split("\n\n")
    assert in_force in first
    assert earlier not in first
    assert second.startswith("*Auparavant (")
    assert earlier in second


@pytest.mark.parametrize(
    "question", ["Quel était le loyer avant l'avenant ?", "Quel était le loyer en 2023 ?"]
)
def test_a_question_on_the_past_gets_the_past_value(papers, question):
    text = papers.ask(question, history=[]).text
    assert ("720 €" in text, "755" in text) == (True, False)


def test_the_users_word_on_what_replaces_what_prevails(papers):
    pair = document(papers, "bail.md").id, document(papers, "%282%29.md").id
    revisions = papers._workspace.revisions
    revisions.declare(*pair, replaces=False)
    try:
        text = papers.ask("Quel est le loyer mensuel ?", history=[]).text
    finally:
        revisions.forget(*pair)
    assert "Auparavant" not in text
    assert text.index("720 €") < text.index("Un autre document dit autrement") < text.index("755 €")


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Quel est le net payé en janvier 2025 ?", "mars 2025, avril 2025, mai 2025"),
        ("total du devis ZZ-999", "ZZ-999"),
        ("Quel est le téléphone du bailleur ?", "téléphone"),
    ],
)
def test_an_abstention_says_what_is_missing_and_shows_the_closest(papers, question, words):
    answer = papers.ask(question, history=[])
    assert answer.abstained
    assert words in answer.text
    assert answer.sources
    assert not any(source.cited for source in answer.sources)


def test_a_question_on_something_else_has_no_closest_passage(papers):
    answer = papers.ask("Pourquoi les flamants sont-ils roses ?", history=[])
    assert (answer.abstained, answer.sources) == (True, [])


@pytest.mark.parametrize(
    ("question", "words"),
    [
        (
            "Valdorin ou Quessac, lequel est le moins cher ?",
            ["VD-311", "1 320,00", "QS-874", "1 500,00"],
        ),
        (
            "solde de congés de mars et de mai",
            ["mars 2025", "11 jours", "mai 2025", "9 jours"],
        ),
        ("Quel est le dépôt de garantie et quel est le prix du stage ?", ["700 €", "140 €"]),
        (
            "Quel est le dépôt de garantie et quel est le code de l'alarme ?",
            ["700 €", "rien trouvé pour"],
        ),
        ("Qu'est-ce qui est interdit dans le logement ?", ["barbecues", "paraboliques", "linge"]),
    ],
)
def test_each_side_part_or_item_is_given_in_order(papers, question, words):
    text = papers.ask(question, history=[]).text
    places = [text.find(each) for each in words]
    assert -1 not in places, text
    assert places == sorted(places)


def test_an_item_comes_with_its_lead_in_and_the_cuts_are_marked(papers):
    text = papers.ask("Puis-je installer une antenne parabolique ?", history=[]).text
    assert text == "Sont interdits : [1]\n\n- …\n- les antennes paraboliques ; … [1]"


@pytest.mark.parametrize("is_stored", [True, False])
@pytest.mark.parametrize(
    "turns",
    [
        [
            ("net payé de mars 2025", "1 870,44"),
            ("Et en mai ?", "1 917,01"),
            ("et le brut ?", "2 470"),
        ],
        [
            ("net payé de mai 2025", "1 917,01"),
            ("et le mois d'avant ?", "1 963,57"),
            ("Et en août ?", None),
        ],
        [("Quel acompte demande Valdorin ?", "30 %"), ("Et dans l'autre devis ?", "20 %")],
    ],
)
def test_a_follow_up_inherits_the_paper_and_the_constraints(papers, turns, is_stored):
    thread, history = None, []
    for question, expected in turns:
        options = {"thread": thread} if is_stored else {"history": history}
        answer = papers.ask(question, **options)
        assert answer.abstained if expected is None else expected in answer.text, answer.text
        thread = answer.thread
        history += [
            {"role": "user", "content": question},
            {"role": "assistant", "content": answer.text},
        ]


def test_a_fragment_that_names_something_else_changes_the_subject(papers):
    first = papers.ask("Quel est le montant du loyer ?")
    answer = papers.ask("Et le dépôt de garantie ?", thread=first.thread)
    assert (answer.followup.subject, "700 €" in answer.text) == ("le dépôt de garantie", True)


def test_a_written_sentence_must_answer_as_a_quote_must(papers):
    workspace = papers._workspace
    conversation = workspace._conversation("Quel est le montant du dépôt de garantie ?", None, [])
    scope = workspace._scope(conversation, None, None, None, None)
    tools = SearchTools(papers._services.reranker)
    selection, _ = result_of(look_up(follow(conversation), scope, tools, for_model=True))
    source = selection.sources[0]
    assert selection.answers_question("Votre dépôt de garantie s'élève à 700 €.", source)
    assert not selection.answers_question("Les clés sont remises à la fin de la location.", source)


def test_a_manual_still_answers_among_papers(tmp_path):
    page = "<h1>Le phare de Kerbrume</h1><p>Le phare de Kerbrume mesure 48 mètres de haut.</p>"
    folder = write_papers(tmp_path / "files")
    (folder / "phare.html").write_text(page, "utf-8")
    with Engine(tmp_path / "home", web=False) as engine:
        engine.add(folder)
        assert "48 mètres" in engine.ask("Combien mesure le phare de Kerbrume ?").text
        assert engine.ask("Quel est le loyer ?").text.startswith("À compter du 1er avril 2024")


def test_one_paper_does_not_take_the_questions_of_many_articles(engine):
    articles = {
        "Le préavis": "Le salarié qui démissionne doit un préavis d'un mois à son employeur.",
        "Le vote": "Pour voter par procuration, il faut remplir un formulaire en gendarmerie.",
    }
    engine.add_documents([{"title": title, "text": text} for title, text in articles.items()])
    engine.add_documents([{"title": "Contrat de location", "text": LEASE}])
    assert "un mois" in engine.ask("préavis démission salarié").text
    assert "gendarmerie" in engine.ask("Comment voter par procuration ?").text
    assert "700 €" in engine.ask("Quel est le dépôt de garantie ?").text


def test_removing_a_paper_erases_its_label_and_the_months_that_an_abstention_named(tmp_path):
    with Engine(tmp_path / "home", web=False) as engine:
        engine.add(write_papers(tmp_path / "files"))
        thread = engine.ask("Quel est le net payé sur le dernier bulletin ?").thread
        assert "mai 2025" in engine.ask("Et en janvier 2024 ?", thread=thread).text
        for name in PAYSLIPS:
            engine.remove(tmp_path / "files" / name)
        assert "mai 2025" not in str(engine.thread(thread))


MINUTES = """# Procès-verbal de l'assemblée générale du 4 juin 2025

Fait à Brest, le 4 juin 2025.

## Résolution n° 3

{proposal}

Pour : 12. Contre : 31. {decision}

## Résolution n° 4

L'assemblée repeint le hall. Adoptée.
"""


@pytest.mark.parametrize(
    ("proposal", "decision"),
    [
        ("Il est proposé d'installer une piscine pour 40 000 €.", "La résolution est rejetée."),
        ("Mme Le Gall suggère d'installer une piscine pour 40 000 €.", "L'idée est écartée."),
        ("Le conseil souhaite installer une piscine pour 40 000 €.", "Le point est ajourné."),
        ("Une piscine à 40 000 € est envisagée.", "Ce projet n'est pas retenu."),
        ("Le syndic propose une piscine pour 40 000 €.", "La résolution est adoptée."),
    ],
)
def test_a_proposal_is_quoted_with_the_vote_on_it(engine, folder, proposal, decision):
    (folder / "pv.md").write_text(MINUTES.format(proposal=proposal, decision=decision), "utf-8")
    engine.add(folder)
    text = engine.ask("Combien coûte la piscine ?").text
    assert (proposal in text, decision in text, "hall" in text) == (True, True, False)
