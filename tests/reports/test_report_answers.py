from datetime import date
from itertools import pairwise

import pytest
from markdown_it import MarkdownIt
from scripted_model import ScriptedModel

from renvoi import Engine
from renvoi._reports.deadlines import deadlines_in

LEASE = """# Contrat de location

Entre Monsieur Gaspard Vauclin, le bailleur, et Madame Maëlle Roy, la locataire.

## Article 1 – Durée

Le bail prend effet le 1er septembre 2024 pour une durée de trois ans. Le bailleur délivre congé six
mois au moins avant le terme.

## Article 2 – Loyer

Le loyer mensuel est fixé à 890 € hors charges. Une quittance est remise sur demande.

## Article 3 – Dépôt de garantie

Le dépôt de garantie s'élève à 850 €. La locataire remet une attestation d'assurance.

Fait à Nantes, le 18 août 2024.
"""
AMENDMENT = """# Avenant n° 1 au contrat de location du 18 août 2024

Entre Monsieur Gaspard Vauclin et Madame Maëlle Roy.

À compter du 1er octobre 2025, le loyer mensuel est porté à 965 € hors charges.

La cave n° 4 est ajoutée aux locaux loués.

Fait à Nantes, le 12 septembre 2025.
"""
QUOTE = """# Devis n° {number} – toiture

{firm}

Date : {day} novembre 2026

Total TTC : {total} €

Un acompte de {deposit} est demandé. {rest}
"""
MAIL = """From: Anne Bertin <anne@ardoisia.example>
To: maelle@roy.example
Subject: Devis DV-1041 : report
Date: Tue, 15 Dec 2026 10:00:00 +0100
Content-Type: text/plain; charset=utf-8

Bonjour,

Le début du chantier est reporté au 12 avril 2027.

Cordialement
"""
LETTER = [
    *("Objet : ramonage", "Chère Madame,", "Le ramoneur passera en mai."),
    "Nous restons à votre disposition pour tout renseignement utile.",
    "Veuillez agréer, Madame, nos salutations distinguées.",
]
FILES = {
    "bail.md": LEASE,
    "avenant.md": AMENDMENT,
    "travaux/ardoisia.md": QUOTE.format(
        number="DV-1041", firm="Ardoisia", day=3, total="9 100,00", deposit="30 %",
        rest="Le chantier débutera le 8 mars 2027. La toiture est garantie 10 ans.",
    ),
    "travaux/zingor.md": QUOTE.format(
        number="ZG-2210", firm="Zingor", day=9, total="8 400,00", deposit="40 % | [7]",
        rest="Offre valable jusqu'au 15 janvier 2027.",
    ),
    "report.eml": MAIL,
    "lettre.txt": "\n\n".join(LETTER),
}  # fmt: skip


@pytest.fixture(scope="module")
def papers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


@pytest.fixture
def ask(shared_engine, papers, monkeypatch):
    monkeypatch.setattr("renvoi._reports.step.current_day", lambda: date(2026, 12, 30))
    shared_engine.add(papers)
    return lambda question, **options: checked(shared_engine.ask(question, **options))


def checked(answer):
    for sentence in answer.sentences:
        assert answer.text[sentence.start : sentence.end] == sentence.text
        for citation in sentence.citations:
            source = answer.sources[citation.source - 1]
            assert source.text[citation.start : citation.end] == citation.quote
    return answer


def quotes(answer):
    return [citation.quote for sentence in answer.sentences for citation in sentence.citations]


def table(answer):
    rows = []
    tokens = MarkdownIt("js-default").parse(answer.text)
    for previous, token in pairwise(tokens):
        if token.type == "tr_open":
            rows.append([])
        elif previous.type in ("td_open", "th_open"):
            rows[-1].append("".join(child.content for child in token.children))
    return {name: cells for name, *cells in rows}


def test_a_summary_gives_the_terms_in_force(ask):
    text = ask("Résume le bail").text
    for term in ("Gaspard Vauclin", "trois ans", "six mois", "965 €", "850 €", "cave n° 4"):
        assert term in text
    assert "890" not in text
    assert "*Selon l'avenant du 12 septembre 2025 :*" in text


def test_a_summary_is_shortened_and_detailed(ask):
    first = ask("Résume le bail")
    line = next(line for line in first.text.splitlines() if "965 €" in line)
    detail = ask(f"Détaille le point {line[0]}", thread=first.thread)
    assert ("quittance" in detail.text, "965 €" in detail.text, "890" in detail.text) == (
        True,
        True,
        False,
    )
    shorter = ask("Plus court", thread=first.thread)
    assert "965 €" in shorter.text
    assert len(shorter.text) < len(first.text)
    assert ask("Détaille le point 19", thread=ask("Résume le bail").thread).abstained


def test_a_point_is_detailed_from_a_history_too(ask):
    first = ask("Résume le bail")
    history = [
        {"role": "user", "content": first.question},
        {"role": "assistant", "content": first.text},
    ]
    line = next(line for line in first.text.splitlines() if "850 €" in line)
    assert "attestation" in ask(f"Développe le point {line[0]}", history=history).text


def test_a_section_and_a_folder_are_summed_up(ask):
    assert quotes(ask("Résume l'article 3 du bail")) == [
        "Le dépôt de garantie s'élève à 850 €.",
        "La locataire remet une attestation d'assurance.",
    ]
    assert quotes(ask("Résume le dossier travaux")) == [
        "Total TTC : 8 400,00 €",
        "Total TTC : 9 100,00 €",
    ]


def test_a_short_letter_is_about_what_it_says_between_its_courtesies(ask, papers):
    answer = ask("De quoi parle ce document ?", within=[papers / "lettre.txt"])
    assert quotes(answer) == [LETTER[0], LETTER[2]]


def test_a_long_text_is_summed_up_from_start_to_end(engine, folder):
    chapters = (f"## Étape {n}\n\nLe convoi atteint le relais {n} à la nuit." for n in range(1, 61))
    (folder / "voyage.md").write_text("# Voyage\n\n" + "\n\n".join(chapters), "utf-8")
    engine.add(folder)
    answer = checked(engine.ask("Résume ce document"))
    assert ("relais 1 " in quotes(answer)[0], "relais 60 " in quotes(answer)[-1]) == (True, True)
    assert f"{len(quotes(answer))} parties sur 60" in answer.text
    assert len(answer.text) <= 1500


def test_an_amendment_is_set_beside_the_clause_that_it_changes(ask):
    answer = ask("Que change l'avenant ?")
    before, after = table(answer)["Article 2 – Loyer"]
    assert ("890 €" in before, "965 €" in after) == (True, True)
    assert "cave n° 4" in answer.text


def test_two_chosen_files_are_compared_as_versions(engine, folder):
    (folder / "v1.md").write_text(LEASE, "utf-8")
    (folder / "v2.md").write_text(
        LEASE.replace("850 €", "870 €").replace("Article 3", "Article 9"), "utf-8"
    )
    engine.add(folder)
    answer = checked(engine.ask("Qu'est-ce qui a changé ?", within=list(folder.iterdir())))
    assert quotes(answer) == [f"Le dépôt de garantie s'élève à {sum} €." for sum in (850, 870)]


def test_a_comparison_has_a_column_for_each_quote(ask):
    rows = table(ask("Compare les deux devis"))
    assert [cell[:22] for cell in rows["Total"]] == [
        "Total TTC : 9 100,00 €",
        "Total TTC : 8 400,00 €",
    ]
    assert rows["Garantie"][1] == "non trouvé"
    assert "12 avril 2027" in rows["Début"][0]
    assert "40 % | [7] est demandé" in rows["Acompte"][1]


def test_a_comparison_keeps_to_the_criteria_that_are_named(ask):
    rows = table(ask("Compare Ardoisia et Zingor sur le prix et la couleur"))
    assert list(rows) == ["Critère", "Prix", "Couleur"]
    assert rows["Couleur"] == ["non trouvé", "non trouvé"]


def test_deadlines_are_in_order_worked_out_and_moved(ask):
    listed = deadlines_in(ask("Quelles sont mes prochaines échéances ?"))
    assert [str(each.day) for each in listed] == [
        "2027-01-15",
        "2027-02-28",
        "2027-04-12",
        "2027-08-31",
    ]
    assert "31 août 2027 moins 6 mois" in listed[1].words
    assert "Auparavant :* Le chantier débutera le 8 mars 2027" in listed[2].words
    assert all(each.sources for each in listed)


@pytest.mark.parametrize(
    ("question", "days"),
    [
        ("Mes échéances en avril", ["2027-04-12"]),
        ("Mes échéances des 30 prochains jours", ["2027-01-15"]),
        ("Quelles sont les échéances du bail ?", ["2027-02-28", "2027-08-31"]),
        ("Mes échéances cette semaine", []),
    ],
)
def test_deadlines_keep_to_a_period_or_a_document(ask, question, days):
    assert [str(each.day) for each in deadlines_in(ask(question))] == days


@pytest.mark.parametrize(
    ("question", "files"),
    [
        ("Quels documents parlent du loyer ?", ["avenant.md", "bail.md"]),
        ("Quels mails viennent d'Ardoisia ?", ["report.eml"]),
        ("Quels documents datent de novembre 2026 ?", ["zingor.md", "ardoisia.md"]),
    ],
)
def test_documents_are_listed_latest_first(ask, question, files):
    answer = ask(question)
    assert [source.url.rpartition("/")[2].partition("#")[0] for source in answer.sources] == files
    assert f"Documents trouvés : {len(files)}." in answer.text


def test_a_request_that_names_no_document_is_searched_for(ask):
    assert "search" in ask("Résume la guerre de Cent Ans").timings


def test_a_model_writes_a_summary_but_no_table_and_no_outdated_value(papers, tmp_path):
    prose = "Le ramoneur passera en mai [1]."
    with (
        ScriptedModel(prose) as model,
        Engine(tmp_path / "home", web=False, model="scripted", model_url=model.url) as engine,
    ):
        engine.add(papers)
        assert "| *Total* |" in engine.ask("Compare les deux devis").text
        assert "965 €" in engine.ask("Résume le bail").text
        assert model.calls == []
        [sentence] = engine.ask("Résume lettre.txt").sentences
        assert (sentence.text, sentence.verdict) == (prose, "supported")


LETTER_ON_THE_LEASE = """Gaspard Vauclin

Nantes, le 2 février 2026

Objet : votre bail du 18 août 2024

Chère Madame Maëlle Roy,

{}
"""


def summary_after(engine, folder, *letters):
    (folder / "bail.md").write_text(LEASE, "utf-8")
    for number, letter in enumerate(letters):
        text = LETTER_ON_THE_LEASE.replace("2 février", f"{2 + number} février").format(letter)
        (folder / f"courrier-{number}.md").write_text(text, "utf-8")
    engine.add(folder)
    return engine.ask("Résume le contrat de location").text


@pytest.mark.parametrize(
    "letter",
    [
        "Vous me verserez désormais 912 €.",
        "Depuis ce matin, votre virement doit être de 912 €.",
        "Avec l'indice, on passe à 912 €.",
        "Dès le 1er mars 2026, comptez 912 €.",
        "Ce sera dorénavant 912 €, comme convenu.",
    ],
)
def test_a_close_price_is_replaced_by_a_letter_that_has_none_of_its_words(engine, folder, letter):
    text = summary_after(engine, folder, letter)
    assert ("912 €" in text, "890 €" in text, "850 €" in text) == (True, False, True)


@pytest.mark.parametrize(
    "letter",
    [
        "Le dépôt de garantie passe à 870 € pour les nouveaux locataires.",
        "Seuls les nouveaux entrants verseront désormais un dépôt de garantie de 870 €.",
        "Le dépôt de garantie est porté à 870 €, mais cela ne vous concerne pas.",
    ],
)
def test_a_price_for_newcomers_replaces_nothing(engine, folder, letter):
    text = summary_after(engine, folder, letter)
    assert ("850 €" in text, "870 €" in text) == (True, False)
    assert engine.ask("Quel est le dépôt de garantie ?").text.startswith(
        "Le dépôt de garantie s'él"
    )


def test_a_change_to_come_does_not_hide_the_value_of_today(engine, folder):
    text = summary_after(
        engine,
        folder,
        "À compter du 1er mars 2026, le loyer est porté à 912 €.",
        "Au 1er janvier 2099, le loyer passera à 940 €.",
    )
    assert "890" not in text
    assert text.index("912 €") < text.index("940 €")
