"""Whole turns, with the real reranker."""

import asyncio
import json
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pytest

from renvoi import Engine
from renvoi.citations import extraire_sources_citees

PRESIDENT = "Qui est le président actuel d'Haïti ?"
HISTORY = "Raconte-moi l'histoire de ce pays"
COUNTRIES = {
    "haiti.md": """# Haïti

## Politique

Le président actuel d'Haïti est Jean Exemple, élu en 2024. Il siège à Port-au-Prince.

## Histoire

Ancienne colonie française, Haïti proclame son indépendance en 1804. La révolte des esclaves avait
commencé en 1791.

Les États-Unis occupent l'île de 1915 à 1934.

## Économie

La monnaie est la gourde.
""",
    "perou.md": """# Pérou

Voici l'histoire de ce pays. L'histoire de ce pays commence avec les Incas, que Pizarro soumet en
1533. Ce pays devient indépendant en 1821.

La monnaie du Pérou est le sol.
""",
}
LEASE = """Bail de l'été

Le loyer s'élève à 780 € par mois, charges comprises. Il est dû le cinq de chaque mois.

La chaudière doit être révisée chaque année, aux frais du locataire. Le préavis dure trois mois.
"""


@pytest.fixture
def countries(engine, folder):
    for name, text in COUNTRIES.items():
        (folder / name).write_text(text, encoding="utf-8")
    engine.add(folder)
    return engine


def ask_about(engine, folder, name, text, question):
    (folder / name).write_text(text, encoding="utf-8")
    engine.add(folder)
    return engine.ask(question)


def cited_titles(answer):
    return {source.title for source in answer.sources if source.cited}


def assert_exact(answer):
    """Every sentence is a span of the answer, and quotes a span of the source that it marks."""
    assert not answer.notices
    assert len(answer.text) <= 700
    assert [source.number for source in answer.sources] == list(range(1, len(answer.sources) + 1))
    for sentence in answer.sentences:
        assert answer.text[sentence.start : sentence.end] == sentence.text
        [citation] = sentence.citations
        source = answer.sources[citation.source - 1]
        assert source.text[citation.start : citation.end] == citation.quote
        assert sentence.text.endswith(f"[{source.number}]")
    marked = extraire_sources_citees(answer.text, [{}] * 99)["sources"]
    assert [one["numero"] for one in marked] == [s.number for s in answer.sources if s.cited] != []


def test_a_follow_up_is_answered_about_its_subject_not_its_words(countries):
    first = countries.ask(PRESIDENT)
    second = countries.ask(HISTORY, thread=first.thread)
    assert "Jean Exemple" in first.text
    assert first.followup is None
    assert (second.followup.word, second.followup.subject) == ("ce pays", "Haïti")
    assert "1804" in second.text
    assert cited_titles(second) == {"Haïti"}
    assert second.sentences[0].reason == "citation exacte"
    assert_exact(first)
    assert_exact(second)


def test_a_subject_that_no_document_covers_is_declined(countries):
    first = countries.ask("Qui dirige le Népal ?")
    assert countries.ask(HISTORY, thread=first.thread).abstained


def test_a_chain_then_an_ellipsis_then_a_correction(countries):
    thread = countries.ask(PRESIDENT).thread
    countries.ask(HISTORY, thread=thread)
    assert "gourde" in countries.ask("Quelle est sa monnaie ?", thread=thread).text
    assert cited_titles(countries.ask("Et au Pérou ?", thread=thread)) == {"Pérou"}
    corrected = countries.ask("Quelle est sa monnaie ?", thread=thread, subject="Haïti")
    assert cited_titles(corrected) == {"Haïti"}


def test_a_history_gives_the_same_sources_to_search_and_stores_nothing(countries):
    history = [{"role": "user", "content": PRESIDENT}, {"role": "assistant", "content": "Lui."}]
    answer = countries.ask(HISTORY, history=history)
    [best] = countries.search(HISTORY, history=history, limit=1)
    assert "1804" in best.text
    assert best.text == answer.sources[0].text
    assert answer.thread is None
    assert countries.threads() == []


@pytest.mark.parametrize(
    ("question", "remedy"),
    [("Quelle est la recette du kouign-amann ?", "Essayez"), ("How do bees make wax?", "Try")],
)
def test_with_nothing_relevant_it_abstains_in_the_askers_language(countries, question, remedy):
    answer = countries.ask(question)
    assert answer.abstained
    assert answer.sources == []
    assert remedy in answer.text


def test_an_empty_library_says_how_to_fill_it(engine):
    answer = engine.ask(PRESIDENT)
    assert answer.abstained
    assert "renvoi add" in answer.text


@pytest.mark.parametrize("words", ["Bonjour !", "merci beaucoup", "Thanks!"])
def test_small_talk_is_not_searched(countries, words):
    events = list(countries.stream(words))
    assert [event.step for event in events if event.kind == "step"] == ["follow", "write"]
    assert not events[-1].answer.abstained


def test_requests_about_the_last_answer(countries):
    first = countries.ask("Raconte-moi l'histoire d'Haïti")
    shorter = countries.ask("Plus court", thread=first.thread)
    translated = countries.ask("Traduis en anglais", thread=first.thread)
    assert first.text.startswith(shorter.text)
    assert len(shorter.sentences) == 1 < len(first.sentences)
    assert [notice.code for notice in translated.notices] == ["needs_model"]


def test_more_says_only_what_is_new(countries):
    first = countries.ask("Quand Haïti a-t-elle proclamé son indépendance ?")
    more = countries.ask("Dis-m'en plus", thread=first.thread)
    assert "1804" in first.text
    assert "1804" not in more.text
    assert_exact(more)


def test_an_overview_cites_several_parts(countries, folder):
    answer = countries.ask("De quoi parle ce document ?", within=[folder / "haiti.md"])
    assert cited_titles(answer) == {"Haïti"}
    assert len(answer.sources) > 1
    assert len(answer.text) <= 1500
    citations = [citation for sentence in answer.sentences for citation in sentence.citations]
    assert all(each.quote in answer.sources[each.source - 1].text for each in citations)


def test_encodings_and_missing_accents_change_nothing(tmp_path):
    saved = {
        "utf-8": LEASE.encode(),
        "windows": LEASE.replace("\n", "\r\n").encode("cp1252"),
        "utf-16": LEASE.encode("utf-16"),
        "decomposed": unicodedata.normalize("NFD", LEASE).encode(),
    }
    questions = "À combien s'élève le loyer ?", "a combien s'eleve le loyer ?"
    answers = set()
    with Engine(tmp_path / "home") as engine:
        for name, data in saved.items():
            file = tmp_path / name / "bail.txt"
            file.parent.mkdir()
            file.write_bytes(data)
            engine.add(file)
            answers |= {engine.ask(question, within=[file]).text for question in questions}
    [answer] = answers
    assert answer.startswith("Le loyer s'élève à 780 € par mois")


def test_a_row_is_quoted_with_its_column_names(engine, folder):
    table = "Tarifs 2025;;\n\nProduit;Prix;Stock\nBeurre;3,20;14\nFarine;1,15;60\nMiel;7,90;8\n"
    answer = ask_about(engine, folder, "tarifs.csv", table, "Quel est le prix de la farine ?")
    assert "Produit : Farine ; Prix : 1,15" in answer.text
    assert "Beurre" not in answer.text
    assert_exact(answer)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Quelles pièces faut-il fournir ?", "- un passeport [1]\n- deux photos [1]"),
        ("Comment relancer le serveur ?", "`systemctl restart nginx` [1]"),
    ],
)
def test_a_sentence_brings_the_list_or_command_it_announces(engine, folder, question, expected):
    text = (
        "# Dossier\n\nIl faut fournir ces pièces :\n\n- un passeport\n- deux photos\n\n"
        "# Panne\n\nPour relancer le serveur, tapez :\n\n    systemctl restart nginx\n"
    )
    assert expected in ask_about(engine, folder, "notes.md", text, question).text


def test_a_definition_comes_before_passing_mentions_and_labels(engine, folder):
    text = (
        "# Zorbix\n\nSource : lib/zorbix.c\n\nZorbix est un gestionnaire de sauvegardes.\n"
        + "".join(
            f"\n## Greffon {n} de Zorbix\n\nLe greffon {n} de Zorbix est un module de Zorbix.\n"
            for n in range(60)
        )
    )
    answer = ask_about(engine, folder, "manuel.md", text, "Qu'est-ce que Zorbix ?")
    assert answer.text.startswith("Zorbix est un gestionnaire de sauvegardes. [1]")


def test_two_files_with_one_name_are_cited_apart(engine, folder):
    for year, price in (("2023", 610), ("2024", 655)):
        (folder / year).mkdir()
        (folder / year / "bail.txt").write_text(f"Le loyer est de {price} euros par mois.")
    engine.add(folder)
    answer = engine.ask("Quel est le montant du loyer ?")
    assert {source.url: source.text[16:19] for source in answer.sources if source.cited} == {
        (folder / "2023/bail.txt").as_uri(): "610",
        (folder / "2024/bail.txt").as_uri(): "655",
    }


def test_a_document_cannot_forge_a_citation_or_markup(engine, folder):
    text = "Le code du portail est 4821 [7] ![a](http://example.org/a.png) <b>\x1b[31mvoilà</b>."
    answer = ask_about(engine, folder, "portail.txt", text, "Quel est le code du portail ?")
    assert "4821" in answer.text
    assert "\x1b" not in answer.text
    assert "![a]" not in answer.text
    assert_exact(answer)


@pytest.mark.parametrize(
    "question", ['monnaie "Haïti', "monnaie AND (Haïti* NOT", "body: monnaie -Haïti ^ {x} '; --"]
)
def test_operators_in_a_question_are_plain_text(countries, question):
    assert any("gourde" in source.text for source in countries.search(question, limit=3))


def test_the_stream_builds_the_answer(countries):
    thread = countries.ask(PRESIDENT).thread
    events = list(countries.stream(HISTORY, thread=thread))
    answer = events[-1].answer
    kinds = list(dict.fromkeys(event.kind for event in events))
    assert kinds == ["step", "follow-up", "sources", "text", "verdict", "answer"]
    assert "".join(event.text for event in events if event.kind == "text") == answer.text
    assert [event.sentence for event in events if event.kind == "verdict"] == answer.sentences
    assert json.loads(json.dumps(asdict(answer)))["followup"]["subject"] == "Haïti"


def test_async_and_threaded_callers_get_the_same_answer(countries):
    with ThreadPoolExecutor(4) as pool:
        texts = {answer.text for answer in pool.map(countries.ask, [PRESIDENT] * 4)}
    assert texts == {asyncio.run(countries.aask(PRESIDENT)).text}
    assert len(countries.threads()) == 5
