"""Checking sentences against everyday papers, with the real models."""

import pytest
from loopback_web import Sent, Site

from renvoi import Engine, UsageError

FLAGGED = ("partial", "unsupported", "contradicted")
POLICY = """# Assurial – Conditions particulières Habitation

| Garantie | Plafond | Franchise |
|---|---|---|
| Incendie | 52 000 € | 140 € |
| Dégât des eaux | 25 000 € | 190 € |
| Bris de glace | 1 800 € | 60 € |

## Exclusions

Ne sont pas garantis :

- le vol des trottinettes dans la rue ;
- le matériel à usage professionnel.

## Assistance

L'intervention d'un serrurier est prise en charge.
"""
ALIGNED = """Garantie         Plafond    Franchise
Incendie         52 000 €   140 €
Dégât des eaux   25 000 €   190 €
Bris de glace    1 800 €    60 €
"""
LEASE = """# Contrat de location

Entre M. Paul Guérin, ci-après « le Bailleur », et Mme Anne Riou, ci-après « le Locataire ».

Le bail est conclu pour trois ans. Le loyer mensuel est fixé à 820 €. Le dépôt de garantie est de
790 €.

Le ramonage de la cheminée est à la charge du Locataire.

Fait à Brest, le 4 mars 2022.
"""
AMENDMENT = """# Avenant n° 1 au contrat de location du 4 mars 2022

À compter du 1er juin 2025, le loyer mensuel est porté à 875 €.

Fait à Brest, le 12 mai 2025.
"""
MAIL = """Bonjour Madame,

Les dommages au plafond de votre cuisine sont chiffrés à 900 €. La fuite provenait du lave-linge
de l'appartement du dessus.
"""


@pytest.fixture(scope="module")
def check(shared_engine):
    def first_sentence(text, *texts, **options):
        answer = shared_engine.verify(text, [{"text": source} for source in texts], **options)
        for citation in answer.sentences[0].citations:
            assert texts[citation.source - 1][citation.start : citation.end] == citation.quote
        return answer.sentences[0]

    return first_sentence


@pytest.mark.parametrize("source", [POLICY, ALIGNED], ids=["markdown", "aligned"])
def test_a_figure_is_bound_to_its_row_and_its_column(check, source):
    assert (
        check("La franchise en cas de dégât des eaux est de 190 €.", source).verdict == "supported"
    )
    ceiling = check("La franchise en cas de dégât des eaux est de 25 000 €.", source)
    assert ceiling.reason == "la source dit 190 €, pas 25 000 €"
    other_row = check("La franchise pour un bris de glace est de 140 €.", source)
    assert other_row.reason == "la source dit 60 €, pas 140 €"
    assert "Bris de glace" in other_row.citations[0].quote


def test_an_item_is_read_under_its_lead_in(check):
    covered = check("Le vol des trottinettes dans la rue est garanti.", POLICY)
    assert (covered.verdict, covered.reason) == ("contradicted", "la source l'exclut")
    assert check("Le matériel professionnel n'est pas garanti.", POLICY).verdict == "supported"


def test_a_duty_or_a_thing_is_bound_to_its_party(check):
    assert check("Le ramonage est à votre charge.", LEASE).verdict == "supported"
    swapped = check("Le propriétaire paie le ramonage de la cheminée.", LEASE)
    assert swapped.reason == "la source le dit de « Locataire », pas de « propriétaire »"
    assert check("La fuite provenait de votre lave-linge.", MAIL).verdict == "contradicted"


@pytest.mark.parametrize("marker", ["", " [1]"])
def test_a_changed_value_is_flagged_with_the_later_paper(check, marker):
    old = check(f"Le loyer mensuel est de 820 €{marker}.", LEASE, AMENDMENT)
    assert old.verdict == "contradicted"
    assert "875 €" in old.reason
    assert "Avenant n° 1" in old.reason
    assert [citation.source for citation in old.citations] == [2]


@pytest.mark.parametrize(
    "sentence",
    [
        "Le loyer mensuel est de 875 €.",
        "Le loyer mensuel était initialement de 820 €.",
        "Le dépôt de garantie est de 790 €.",
    ],
)
def test_the_new_value_the_past_and_what_did_not_change_are_supported(check, sentence):
    assert check(sentence, AMENDMENT, LEASE).verdict == "supported"


def test_the_library_finds_the_later_paper_by_itself(engine, folder):
    for name, text in {"bail": LEASE, "scan": AMENDMENT, "assurance": POLICY}.items():
        (folder / f"{name}.md").write_text(text, encoding="utf-8")
    engine.add(folder)
    answer = engine.verify(
        "Le loyer mensuel est fixé à 820 €. Le vol des trottinettes dans la rue est garanti. "
        "La franchise en cas d'incendie est de 140 €."
    )
    verdicts = [sentence.verdict for sentence in answer.sentences]
    assert verdicts == ["contradicted", "contradicted", "supported"]
    assert "875 €" in answer.sentences[0].citations[0].quote


def test_yes_and_no_are_judged_with_their_question(check):
    question = "Le matériel professionnel est-il garanti ?"
    assert check("Non.", POLICY, question=question).verdict == "supported"
    assert check("Oui [1].", POLICY, question=question).reason == "la source répond non"
    wrapped = check(
        "Oui, l'intervention d'un serrurier est prise en charge.", POLICY, question=question
    )
    assert wrapped.verdict == "contradicted"
    assert check("Oui.", POLICY).verdict == "unchecked"
    with pytest.raises(UsageError):
        check("Oui.", POLICY, question=3)


def test_a_question_in_the_text_and_a_heading_that_states_a_fact_count(shared_engine):
    text = "# Résumé\n\n## Le bail dure six ans\n\nLe loyer est-il de 900 € ? Oui."
    heading, _, reply = shared_engine.verify(text, [{"text": LEASE}]).sentences
    assert heading.reason == "la source dit trois ans, pas six ans"
    assert heading.citations[0].quote == "Le bail est conclu pour trois ans."
    assert reply.verdict in FLAGGED


def test_a_superscript_is_a_marker(shared_engine):
    sources = [{"text": POLICY}, {"text": LEASE}]
    answer = shared_engine.verify("Le bail est conclu pour trois ans².", sources)
    assert answer.text == "Le bail est conclu pour trois ans [2]."
    assert [notice.code for notice in answer.notices] == ["markers_numbered"]


@pytest.fixture
def site():
    page = "<title>Piscine</title><p>L'entrée de la piscine coûte 4 € pour un adulte.</p>"
    with Site({"/tarifs": page, "/perdu": Sent("", 404)}) as site:
        yield site


def test_a_link_is_not_fetched_while_the_web_is_off(shared_engine, site):
    answer = shared_engine.verify("L'entrée coûte 4 € [1].", [site.at("/tarifs")])
    assert [sentence.verdict for sentence in answer.sentences] == ["unchecked"]
    assert [notice.code for notice in answer.notices] == ["source_unread"]
    assert site.asked == []


def test_only_the_links_given_as_sources_are_fetched(tmp_path, site, monkeypatch):
    monkeypatch.setenv("RENVOI_WEB", "on")
    monkeypatch.setenv("RENVOI_ALLOW_HOSTS", f"127.0.0.1:{site.port}")
    link = f"[piscine.example]({site.at('/tarifs')})"
    text = f"L'entrée de la piscine coûte 6 € ({link}). Il y a un sauna [2]."
    with Engine(tmp_path / "home") as engine:
        engine.add_documents([{"title": "Bail", "text": LEASE}])
        assert "links_unread" in [notice.code for notice in engine.verify(text).notices]
        assert site.asked == []
        answer = engine.verify(text, [{"url": site.at("/tarifs")}, {"text": site.at("/perdu")}])
    assert [sentence.verdict for sentence in answer.sentences] == ["contradicted", "unchecked"]
    assert answer.sources[0].title == "Piscine"
    assert [notice.code for notice in answer.notices] == ["source_unread", "markers_numbered"]
