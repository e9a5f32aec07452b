"""Computed answers: their words, their sources, and what must never enter them."""

import json
import os
from dataclasses import asdict, replace

import pytest
from ledger_samples import TODAY, outcome_of, value_of, write_csv
from scripted_model import ScriptedModel

from renvoi import Engine
from renvoi._cli.screen import Screen
from renvoi._cli.turns import replay
from renvoi._store import passages
from renvoi._store.cosine import cosines
from renvoi._tables.catalogue import Catalogue
from renvoi._tables.claims import recompute

HEADER = ("Date", "Libellé", "Catégorie", "Montant (€)")
MARCH = [
    ("03/03/2025", "Marché", "Courses", "1 000,10"),
    ("09/03/2025", "Garage Morel", "Voiture", "178,09"),
    ("21/03/2025", "Épicerie", "Courses", "0,20"),
]
APRIL = [("02/04/2025", "Marché", "Courses", "40,00"), ("28/04/2025", "Péage", "Voiture", "7,70")]


@pytest.fixture(autouse=True)
def _no_vectors(_own_settings, monkeypatch):
    monkeypatch.setenv("RENVOI_VECTORS", "off")


@pytest.fixture
def ledger(engine, folder):
    """Two monthly files, in the engine."""
    write_csv(folder / "dépenses mars.csv", [HEADER, *MARCH, ("", "TOTAL", "", "1 178,39")])
    write_csv(folder / "dépenses avril.csv", [HEADER, *APRIL])
    engine.add(folder)
    return folder


def total_of(engine, folder, rows, question="Total des dépenses", header=HEADER):
    engine.add(write_csv(folder / "dépenses.csv", [header, *rows]))
    return str(value_of(outcome_of(engine, question)))


def payslip(month, net, person="Ana Ruiz"):
    return (
        f"# Bulletin de paie\n\nSalarié : {person}\n\nPériode : {month} 2025\n\n"
        f"Salaire brut : 3 000,00 €\n\nNet imposable : 2 500,00 €\n\nNet à payer : {net} €\n"
    )


def invoice(number, total, issuer="Scierie Hamon"):
    return (
        f"{issuer}\n\nFacture n° F25-{number:03}\n\nDate : {number:02}/03/2025\n\n"
        f"Total HT : 10,00 €\n\n{total}\n"
    )


def add_papers(engine, folder, texts):
    for number, text in enumerate(texts):
        (folder / f"{number}.md").write_text(text, "utf-8")
    engine.add(folder)


def test_an_answer_leads_with_its_result_and_cites_its_rows(engine, ledger):
    answer = engine.ask("Total des dépenses de mars 2025")
    assert answer.text == "1 178,39 € : somme de Montant (€) sur 3 lignes de mars 2025 [1]"
    [sentence] = answer.sentences
    computation, [citation], [source] = sentence.computation, sentence.citations, answer.sources
    assert (computation.result, computation.unit, computation.count) == ("1178.39", "EUR", 3)
    assert [computation.columns, *computation.rows] == [list(row) for row in (HEADER, *MARCH)]
    assert source.cited
    assert source.text[citation.start : citation.end] == citation.quote
    assert engine.thread(answer.thread) == [answer]


def test_follow_ups_work_in_a_thread_and_with_a_history(engine, ledger):
    first = engine.ask("Total des dépenses de mars 2025")
    second = engine.ask("Et en avril ?", thread=first.thread)
    assert second.text.startswith("47,70 €")
    assert second.followup.subject == first.question
    history = [
        {"role": "user", "content": first.question},
        {"role": "assistant", "content": first.text},
    ]
    grouped = engine.ask("Et par catégorie ?", history=history)
    assert grouped.text.endswith("\n\n- Courses : 1 000,30 €\n- Voiture : 178,09 €")
    assert [group.value for group in grouped.sentences[0].computation.groups] == [
        "1000.30",
        "178.09",
    ]


def test_a_period_that_is_partly_covered_is_said_to_be(engine, ledger):
    assert (
        "une partie de cette période : mars 2025 – avril 2025"
        in engine.ask("total des dépenses 2025").text
    )


def test_an_unknown_word_is_declined_and_named(engine, ledger):
    answer = engine.ask("Combien ai-je dépensé en hôtel ?")
    assert answer.abstained
    assert "« hotel »" in answer.text
    assert all(sentence.computation is None for sentence in answer.sentences)


@pytest.mark.parametrize(
    "question",
    [
        "Combien je paie de charges par mois ?",
        "Quelle est la durée du bail ?",
        "how many days of holiday do I get",
        "Quel est le minimum de facturation ?",
        "Combien coûte le péage ?",
    ],
)
def test_an_ordinary_question_loads_no_table(engine, ledger, monkeypatch, question):
    monkeypatch.setattr(Catalogue, "tables", lambda *_: pytest.fail("tables were loaded"))
    assert outcome_of(engine, question) is None


def test_one_row_is_left_to_be_quoted(engine, ledger):
    assert outcome_of(engine, "Combien a coûté le garage en mars ?") is None


def test_a_changed_file_is_read_again_before_it_is_added_up(engine, ledger):
    engine.ask("Total des dépenses")
    file = write_csv(
        ledger / "dépenses avril.csv", [HEADER, *APRIL, ("29/04/2025", "Hôtel", "Voyage", "100,00")]
    )
    os.utime(file, (1e9, 1e9))
    assert engine.ask("Total des dépenses en voyage").text.startswith("100,00 €")
    assert engine.ask("Total des dépenses").text.startswith("1 326,09 €")


def test_a_file_that_is_gone_gives_no_total(engine, ledger):
    engine.ask("Total des dépenses")
    (ledger / "dépenses avril.csv").unlink()
    answer = engine.ask("Total des dépenses")
    assert answer.abstained
    assert [notice.code for notice in answer.notices] == ["source_gone"]
    engine.add(ledger)
    assert engine.ask("Total des dépenses").text.startswith("1 178,39 €")


def test_removing_a_file_erases_the_results_drawn_from_it(engine, ledger):
    thread = engine.ask("Total des dépenses par catégorie").thread
    engine.ask("Combien ai-je dépensé en hôtel ?", thread=thread)
    engine.remove(ledger / "dépenses avril.csv")
    stored = json.dumps([asdict(turn) for turn in engine.thread(thread)], ensure_ascii=False)
    assert not [trace for trace in ("1 226", "1226", "Péage", "185,79", "avril") if trace in stored]
    assert engine.ask("Total des dépenses").text.startswith("1 178,39 €")


def test_one_owner_never_gets_the_rows_of_another(engine, ledger, tmp_path):
    engine.ask("Total des dépenses")
    other = replace(engine._workspace, owner="other")
    other.add(write_csv(tmp_path / "other" / "dépenses mai.csv", [HEADER, *APRIL]))
    assert other.ask("Total des dépenses").text.startswith("47,70 €")
    assert engine.ask("Total des dépenses").text.startswith("1 226,09 €")


def test_a_language_model_does_not_reword_a_computation(ledger, tmp_path, monkeypatch):
    with ScriptedModel("Environ mille euros [1].") as model:
        monkeypatch.setenv("RENVOI_MODEL_URL", model.url)
        monkeypatch.setenv("RENVOI_MODEL", "scripted")
        with Engine(tmp_path / "with a model", web=False) as engine:
            assert engine._workspace.services.llm
            engine.add(ledger)
            assert engine.ask("Total des dépenses de mars").text.startswith("1 178,39 €")
            assert engine.ask("Combien ai-je dépensé en hôtel ?").abstained
        assert model.calls == []


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        (("", "Sous-total mars", "", "1 178,39"), "1178.39"),
        (("31/03/2025", "Total mars", "", "1 178,39"), "1178.39"),
        (("31/03/2025", "Solde au 31/03/2025", "", "999,00"), "1178.39"),
        (("31/03/2025", "TOTAL", "Carburant", "50,00"), "1228.39"),
        (("31/03/2025", "Avoir", "Courses", "(12,50)"), "1165.89"),
        (("31/03/2025", "Avoir", "Courses", "12,50-"), "1165.89"),
        (("31/03/2025", "Offert", "Courses", "-"), "1178.39"),
        (("31/03/2025", "Musée", "Loisirs", "à voir"), "unread_cells"),
        (("31/03/2025", "Musée", "Loisirs", "12,00 $"), "mixed_units"),
    ],
)
def test_a_row_that_is_not_like_the_others(engine, folder, extra, expected):
    free = [("04/03/2025", name, "Courses", "0,00") for name in ("Bon", "Cadeau")]
    assert total_of(engine, folder, [*MARCH, *free, extra]) == expected


def test_a_row_with_no_date_stops_a_total_by_period_only(engine, folder):
    rows = [*MARCH, ("?", "Musée", "Loisirs", "10,00"), *APRIL]
    assert total_of(engine, folder, rows, "Total des dépenses de mars") == "undated_rows"
    assert total_of(engine, folder, rows) == "1236.09"


def test_a_row_with_no_amount_is_mentioned(engine, folder):
    assert total_of(engine, folder, [*MARCH, ("31/03/2025", "Musée", "Loisirs", "")]) == "1178.39"
    assert "est vide ne sont pas comptées" in engine.ask("Total des dépenses").text


def test_statements_in_documents_are_one_ledger(engine, folder):
    def statement(month, name):
        rows = "".join(f"| 0{n}/{month}/2025 | CB MAGASIN {n} | {n}0,00 | |\n" for n in range(1, 6))
        return (
            f"Relevé de compte, {name} 2025\n\n| Date | Libellé | Débit | Crédit |\n|-|-|-|-"
            f"|\n{rows}"
            f"| 07/{month}/2025 | VIR SALAIRE | | 900,00 |\n| | Total des opérations | 150,00 | "
            f"900,00 |"
        )

    add_papers(engine, folder, [statement("03", "mars"), statement("04", "avril")])
    assert value_of(outcome_of(engine, "Combien ai-je dépensé en 2025 ?")) == 300


def test_a_column_of_currencies_is_heeded(engine, folder):
    rows = [(*row, code) for row, code in zip(MARCH, ("EUR", "CHF", "EUR"), strict=True)]
    header = ("Date", "Libellé", "Catégorie", "Montant", "Devise")
    assert total_of(engine, folder, rows, header=header) == "mixed_units"
    assert total_of(engine, folder, rows, "Total des dépenses en courses", header) == "1000.3"


@pytest.mark.parametrize(
    ("amounts", "expected"),
    [(("1,250", "859"), "2109"), (("1,250", "3,50"), "4.75"), (("1.250", "3,50"), "1253.5")],
)
def test_other_cells_settle_a_separator(engine, folder, amounts, expected):
    rows = [(*row[:3], amount) for row, amount in zip(MARCH, amounts, strict=False)]
    assert total_of(engine, folder, rows) == expected


def test_like_rows_count_twice_in_one_file_and_once_across_two(engine, folder):
    write_csv(folder / "export (1).csv", [HEADER, MARCH[0], MARCH[1], MARCH[1]])
    write_csv(folder / "export (2).csv", [HEADER, MARCH[1], MARCH[2]])
    engine.add(folder)
    assert str(value_of(outcome_of(engine, "Total des dépenses"))) == "1356.48"


def test_a_letter_names_a_value(engine, folder):
    rows = [(row[0], name, "10,00") for row, name in zip(MARCH, "ABA", strict=True)]
    header = ("Date", "Bâtiment", "Montant")
    assert total_of(engine, folder, rows, "Total des dépenses du bâtiment A", header) == "20"
    assert (
        total_of(engine, folder, rows, "total des dépenses du bâtiment a", header)
        == "unknown_words"
    )


def test_names_from_a_file_stay_text_and_answers_stay_short(engine, folder):
    rows = [("03/03/2025", "x", f"[{n}](http://a) *{'b' * 60}*", "1,00") for n in range(60)]
    engine.add(write_csv(folder / "dépenses.csv", [HEADER, *rows]))
    answer = engine.ask("Total des dépenses par catégorie")
    assert len(answer.text) <= 700
    assert "\n- \\[0\\](http://a)" in answer.text
    assert len(answer.sentences[0].computation.groups) == 60


def test_payslips_are_added_up_but_one_is_quoted(engine, folder):
    add_papers(engine, folder, [payslip("mars", "2 000,10"), payslip("avril", "2 100,20")] * 2)
    assert engine.ask("Combien ai-je touché net en 2025 ?").text.startswith("4 100,30 €")
    assert value_of(outcome_of(engine, "total du net imposable de mes bulletins")) == 5000
    for question in ("Combien ai-je touché en mars ?", "Net à payer du dernier bulletin"):
        assert outcome_of(engine, question) is None


def test_the_payslips_of_two_people_are_not_mine(engine, folder):
    people = ("Ana Ruiz", "Luc Petit")
    add_papers(engine, folder, [payslip(m, "100,00", p) for m in ("mars", "avril") for p in people])
    assert value_of(outcome_of(engine, "Combien ai-je touché en 2025 ?")) == "two_people"
    assert value_of(outcome_of(engine, "Combien Luc a-t-il touché en 2025 ?")) == 200


def test_invoices_of_several_layouts_are_one_table(engine, folder):
    totals = ("Total TTC : 1 200,00 €", "Net à payer : 900,00 €", "Total à payer : 1 000,01 €")
    add_papers(engine, folder, [invoice(n, total) for n, total in enumerate(totals, 1)])
    listed = engine.ask("Quelles factures dépassent 1 000 € ?").text
    assert [number in listed for number in ("F25-001", "F25-002", "F25-003")] == [True, False, True]
    assert outcome_of(engine, "total TTC de la facture F25-002") is None
    (folder / "more.md").write_text(invoice(4, "Merci de votre confiance."), "utf-8")
    engine.add(folder)
    assert value_of(outcome_of(engine, "Total de mes factures")) == "unread_cells"


def test_verify_computes_a_claimed_total_again(engine, ledger):
    claims = {
        "Le total des dépenses de mars 2025 est de 1 178,39 €.": "supported",
        "Le total des dépenses de mars 2025 est de 1 000,10 €.": "contradicted",
        "Il y a eu 3 dépenses en mars 2025.": "supported",
        "Il y a eu 3 dépenses en avril 2025.": "contradicted",
        "La différence entre les dépenses de mars et d'avril est de 1 130,69 €.": "supported",
        "Nous avons dépensé 1 130,69 € de plus en avril qu'en mars.": "contradicted",
    }
    answer = engine.verify("\n\n".join(claims))
    assert [sentence.verdict for sentence in answer.sentences] == list(claims.values())
    assert "1 178,39 €" in answer.sentences[1].reason
    for sentence in answer.sentences:
        assert sentence.computation
        assert answer.text[sentence.start : sentence.end] == sentence.text


def test_a_figure_that_names_no_operation_is_not_contradicted(engine, ledger):
    library = engine._workspace.library(None)
    catalogue = Catalogue(library.store, library.owner)
    for claim in (
        "Les courses s'élèvent à 4 000 € en 2025.",
        "J'ai payé 0,20 € de courses en mars.",
    ):
        assert recompute(claim, "fr", catalogue, TODAY) is None
    assert not recompute("J'ai payé 9,20 € de courses en mars.", "fr", catalogue, TODAY).is_right


def test_the_command_shows_the_rows(engine, ledger, capsys):
    replay(engine.ask("Total des dépenses de mars"), Screen(as_json=False))
    assert "    09/03/2025\tGarage Morel\tVoiture\t178,09\n" in capsys.readouterr().out


def test_a_large_table_is_not_embedded_row_by_row(tmp_path, folder, monkeypatch):
    monkeypatch.setenv("RENVOI_VECTORS", "on")
    monkeypatch.setattr(passages, "MAX_EMBEDDED_ROW_PASSAGES", 3)
    rows = [("03/03/2025", f"Achat {n}", "Courses", "1,00") for n in range(300)]
    write_csv(
        folder / "dépenses.csv", [HEADER, *rows, ("04/03/2025", "Ramonage", "Maison", "85,00")]
    )
    with Engine(tmp_path / "with vectors", web=False) as engine:
        engine.add(folder)
        store = engine._workspace.services.store
        vectors = [each.vector for each in store.passages.first("local", within=None, limit=999)]
        assert sum(vector != passages.NO_VECTOR for vector in vectors) == 3 < len(vectors)
        assert store.is_sound()
        assert cosines(vectors[0], [vectors[0], passages.NO_VECTOR]) == pytest.approx([1, 1])
        assert "Ramonage" in engine.search("ramonage")[0].text


@pytest.mark.system
def test_a_cluster_gives_the_same_answers(engine, ledger, tmp_path, monkeypatch):
    from opensearch_rig import running, url_of

    questions = ("Total des dépenses par mois", "Combien ai-je dépensé en hôtel ?")
    expected = [engine.ask(question).text for question in questions]
    with running() as nodes:
        monkeypatch.setenv("RENVOI_STORE_URL", url_of(nodes, "tables"))
        with Engine(tmp_path / "cluster", web=False) as cluster:
            cluster.add(ledger)
            answers = [cluster.ask(question) for question in questions]
            assert [answer.text for answer in answers] == expected
            cluster.remove(ledger / "dépenses avril.csv")
            [erased] = cluster.thread(answers[0].thread)
            assert all(sentence.computation is None for sentence in erased.sentences)
