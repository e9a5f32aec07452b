"""Reports on a small library, with the real models."""

import pytest
from labour_pages import POINTS, SUBJECT, add_pages, assert_sound
from scripted_model import ScriptedModel

from renvoi import Engine
from renvoi._research import rounds

LEASE = """# Contrat de location

Fait à Nantes, le 18 août 2023, entre Gaspard Vauquelin, bailleur, et Léa Martin, locataire.

## Article 1 – Loyer

Le loyer mensuel est fixé à 890,00 € hors charges.

## Article 2 – Dépôt de garantie

Le dépôt de garantie est de 700,00 €.
"""
AMENDMENT = """# Avenant au contrat de location

Fait à Nantes, le 2 septembre 2025. Cet avenant modifie le contrat de location du 18 août 2023,
entre Gaspard Vauquelin, bailleur, et Léa Martin, locataire.

À compter du 1er octobre 2025, le loyer mensuel est porté à 965,00 € hors charges.
"""


@pytest.fixture(scope="module")
def library(shared_engine):
    return add_pages(shared_engine)


@pytest.fixture
def borrowing(library, tmp_path):
    """Opens another engine, which has the models of the shared one."""

    def borrowing(**options):
        engine = Engine(tmp_path / "home", web=False, **options)
        engine._services.reranker = library._services.reranker
        engine._services.checker = library._services.checker
        return engine

    return borrowing


def test_each_point_has_a_section_and_what_is_missing_comes_last(library):
    report = library.ask(POINTS, research=True)
    assert_sound(report)
    found, _, missing = report.text.partition("### Ce qui n'a pas été trouvé")
    leave, canteen = found.split("### ")[1:]
    assert "27 jours" in leave
    assert "12 h à 14 h" in canteen
    assert "Rien sur « qui élève les lamas ? »" in missing
    assert library.thread(report.thread) == [report]


def test_a_subject_leads_to_the_other_documents_about_it(library):
    events = list(library.stream(SUBJECT, research=True))
    report = events[-1].answer
    assert_sound(report)
    for fact in ("2 jours par semaine", "un ordinateur et un écran", "accord écrit"):
        assert fact in report.text
    assert "cantine" not in report.text
    searches = [event.searches for event in events if event.kind == "progress"]
    assert searches == list(range(1, len(searches) + 1))
    final = [event for event in events if event.kind == "verdict"]
    assert "".join(event.before + event.sentence.text for event in final) == report.text


def test_sources_that_disagree_are_side_by_side(library):
    report = library.ask("Quel est le montant de l'indemnité de télétravail ?", research=True)
    assert_sound(report)
    table = report.text.partition("*Ces deux sources divergent :*\n\n")[2].splitlines()
    assert "Livret d'accueil" in table[0]
    assert "30 €" in table[2]
    assert "45 €" in table[2]


def test_stop_keeps_what_was_found_and_close_keeps_nothing(library):
    events = library.stream(POINTS, research=True)
    for event in events:
        if event.kind == "progress":
            events.stop()
    [report] = library.thread(event.answer.thread)
    assert "27 jours" in report.text
    assert "Pas cherché : « quand la cantine est-elle ouverte ? »" in report.text
    assert "Arrêté à votre demande, après 1 recherche." in report.text

    threads = library.threads()
    events = library.stream(POINTS, research=True)
    for event in events:
        if event.kind == "progress":
            events.close()
    assert library.threads() == threads


def test_the_budget_ends_a_report_which_says_so(library, monkeypatch):
    monkeypatch.setattr(rounds, "MAX_SEARCHES", 2)
    assert "La limite a été atteinte après 2 recherches" in library.ask(SUBJECT, research=True).text


def test_a_report_that_finds_nothing_abstains(library):
    report = library.ask("Research llama farming", research=True, lang="en")
    assert (report.abstained, report.sources) == (True, [])
    assert 'Nothing on "llama farming"' in report.text


@pytest.mark.parametrize(
    "request_", ["Location : loyer mensuel et dépôt de garantie", "Fais le point sur mon bail"]
)
def test_an_amended_rent_is_only_given_as_the_earlier_one(borrowing, folder, request_):
    (folder / "bail.md").write_text(LEASE, encoding="utf-8")
    (folder / "avenant.md").write_text(AMENDMENT, encoding="utf-8")
    with borrowing() as engine:
        engine.add(folder)
        report = engine.ask(request_, research=True)
        assert_sound(report)
        assert "700,00 €" in report.text
        assert "965,00 €" in report.text
        assert all("Auparavant" in line for line in report.text.splitlines() if "890" in line)
        engine.remove(folder / "bail.md")
        assert "700,00" not in str(engine.thread(report.thread))


def test_a_model_writes_each_section_which_is_checked_and_renumbered(borrowing):
    with ScriptedModel() as server, borrowing(model="scripted", model_url=server.url) as engine:
        server.says(
            "Un salarié a droit à 27 jours de congés payés par an [1].",
            "La cantine ouvre de 12 h à 14 h [4]. Elle sert 900 repas [2].",
        )
        report = add_pages(engine).ask(POINTS, research=True)
        assert len(server.calls) == 2
    assert_sound(report)
    written = [(each.text, each.verdict == "supported") for each in report.sentences[:3]]
    assert written[:2] == [
        ("Un salarié a droit à 27 jours de congés payés par an [1].", True),
        ("La cantine ouvre de 12 h à 14 h [2].", True),
    ]
    assert "[2]" not in written[2][0]
    assert not written[2][1]
    [repair] = [notice for notice in report.notices if notice.code == "citation_repaired"]
    assert "remplacé par [2]" in repair.message
