"""Checking and repairing, with the real entailment model."""

import unicodedata

import pytest

from renvoi import UsageError

EIFFEL = {
    "title": "Tour Eiffel",
    "url": "https://example.org/eiffel",
    "text": "Elle a été inaugurée en 1889 à Paris. Elle mesure 330 m de haut. Sa charpente est en "
    "fer puddlé.\n\nLe monument est repeint tous les sept ans. Le billet coûte 1 200,50 € pour un "
    "groupe de douze personnes.",
}
MONTPARNASSE = {
    "title": "Montparnasse Tower",
    "url": "https://example.org/montparnasse",
    "text": "The tower was completed in 1973. It has 59 floors. Its roof is open to visitors.",
}
HONEY = {"title": "Miel", "url": "", "text": "Le miel cristallise plus vite quand il fait froid."}
SOURCES = [EIFFEL, MONTPARNASSE, HONEY]


@pytest.fixture(scope="module")
def verify(shared_engine):
    def checked(text, sources=SOURCES, **options):
        answer = shared_engine.verify(text, sources, **options)
        for sentence in answer.sentences:
            assert answer.text[sentence.start : sentence.end] == sentence.text
            for citation in sentence.citations:
                given = sources[citation.source - 1]["text"]
                assert given[citation.start : citation.end] == citation.quote
        return answer

    return checked


SYSLOG = {
    "title": "Les journaux",
    "url": "",
    "text": "Le démon collecte les messages des applications et du noyau. Tous les paquets du "
    "système sont libres d'être redistribués, généralement sous les termes de la licence GNU GPL."
    "\nauth : concerne l'authentification ;\ncron : provient des services de planification ;"
    "\nlpr : provient du sous-système d'impression ;\nftp : concerne le serveur FTP.",
}


@pytest.mark.parametrize(
    "invented",
    [
        "Le démon collecte les messages de l'application de l'application [1].",
        "Le démon est un collecteur rapide, convivial et sobre des messages du noyau [1].",
        "Les sources sont libres d'être redistribués, généralement sous les termes de la licence "
        "GNU GPL [1].",
        "auth : concerne l'authentification ;\nftp : concerne le serveur de courrier ;\n"
        "lpr : provient du sous-système d'impression [1].",
    ],
)
def test_what_a_small_model_makes_of_its_sources_words_fails(verify, invented):
    assert {"partial", "unsupported", "contradicted"} & set(verdicts(verify(invented, [SYSLOG])))


def verdicts(answer):
    return [sentence.verdict for sentence in answer.sentences]


def codes(answer):
    return [notice.code for notice in answer.notices]


@pytest.mark.parametrize(
    ("sentence", "quoted"),
    [
        ("La tour Eiffel est haute de 330 mètres [1].", ["330 m"]),
        ("Un groupe de 12 personnes paie 1200,5 euros. [1]", ["douze"]),
        ("La tour Montparnasse compte 59 étages [2].", ["59 floors"]),
        ("A ticket for a group of twelve costs €1,200.50 [1].", ["1 200,50"]),
        ("Inaugurée en 1889, la tour Eiffel est repeinte tous les sept ans [1].", ["1889", "sept"]),
        ("La tour Eiffel date de 1889 et la tour Montparnasse de 1973 [1][2].", ["1889", "1973"]),
        ("Selon les sources, le **froid** accélère la cristallisation du miel [3].", ["froid"]),
    ],
)
def test_a_right_sentence_is_supported_and_left_as_it_is(verify, sentence, quoted):
    answer = verify(sentence)
    assert verdicts(answer) == ["supported"]
    assert (answer.text, answer.notices) == (sentence, [])
    citations = answer.sentences[0].citations
    assert all(any(words in citation.quote for citation in citations) for words in quoted)
    assert not any(citation.repaired for citation in citations)


@pytest.mark.parametrize(
    ("sentence", "reason", "quote"),
    [
        ("La tour Eiffel mesure 450 m [1].", "la source dit 330 m, pas 450 m", "330 m"),
        ("La tour Eiffel mesure 330 km [1].", "la source dit 330 m, pas 330 km", "330 m"),
        ("La tour Eiffel a été inaugurée en 1899 [1].", "la source dit 1889, pas 1899", "1889"),
        ("The Montparnasse Tower has 95 floors [2].", "the source says 59, not 95", "59 floors"),
        (
            "La charpente de la tour Eiffel n'est pas en fer [1].",
            "la source dit autre chose",
            "fer",
        ),
    ],
)
def test_a_contradiction_names_what_the_source_says(verify, sentence, reason, quote):
    answer = verify(sentence)
    [checked] = answer.sentences
    assert (checked.verdict, checked.reason) == ("contradicted", reason)
    assert quote in checked.citations[0].quote
    assert answer.text == sentence


def test_a_half_right_sentence_is_partial_and_names_the_other_half(verify):
    [checked] = verify(
        "La tour Eiffel mesure 330 m, et elle abrite un aquarium géant [1]."
    ).sentences
    assert checked.verdict == "partial"
    assert "aquarium" in checked.reason
    assert "330" not in checked.reason


def test_a_pronoun_stands_for_the_subject_before_it(verify):
    right = verify("La tour Montparnasse date de 1973 [2]. Elle a 59 étages [2].")
    wrong = verify("La tour Eiffel date de 1889 [1]. Elle a 59 étages [2].")
    assert verdicts(right) == ["supported", "supported"]
    assert verdicts(wrong) == ["supported", "unsupported"]
    assert "Eiffel" in wrong.sentences[1].reason


@pytest.mark.parametrize(
    ("marker", "code"),
    [
        (" [3]", "citation_repaired"),
        (" [9]", "citation_repaired"),
        (" [source]", "citation_repaired"),
        ("", "citation_added"),
    ],
)
def test_a_wrong_or_missing_marker_is_repaired_and_reported(verify, marker, code):
    answer = verify(f"La tour Eiffel mesure 330 m{marker}. Le miel cristallise au froid [3].")
    assert answer.text == "La tour Eiffel mesure 330 m [1]. Le miel cristallise au froid [3]."
    assert [(c.source, c.repaired) for c in answer.sentences[0].citations] == [(1, True)]
    assert codes(answer) == [code]
    assert marker.strip() in answer.notices[0].message
    assert [source.cited for source in answer.sources] == [True, False, True]


def test_a_citation_that_adds_nothing_is_dropped_but_one_that_agrees_stays(verify):
    twin = {"title": "Guide", "url": "", "text": "La tour Eiffel fait 330 m de hauteur."}
    answer = verify("La tour Eiffel mesure 330 m [1, 3, 4].", [*SOURCES, twin])
    assert answer.text == "La tour Eiffel mesure 330 m [1][4]."
    assert codes(answer) == ["citation_dropped"]


def test_an_invented_sentence_stays_with_its_invented_number_reported(verify):
    text = "Les kangourous dorment debout [9]."
    answer = verify(text)
    assert (answer.text, verdicts(answer), codes(answer)) == (
        text,
        ["unsupported"],
        ["citation_invalid"],
    )
    assert len(answer.sentences[0].citations) == 1
    assert verdicts(verify(text, [])) == ["unsupported"]


@pytest.mark.parametrize(
    "text",
    [
        "J'espère que cela vous aide !",
        "Voici ce que j'ai trouvé.",
        "Voulez-vous en savoir plus ?",
        "Les sources ne précisent pas son poids.",
        "Let me know if you need more.",
        "```\nhauteur = tours[1]\n```",
    ],
)
def test_what_claims_nothing_is_unchecked(verify, text):
    assert verdicts(verify(text)) == ["unchecked"]


@pytest.mark.parametrize(
    "text",
    [
        "Voici la tour Eiffel, haute de 450 m.",
        "Je suis désolé, mais la tour Eiffel est en bois.",
        "Je suis certain que la tour Eiffel est en bois.",
        "Thanks to its wooden frame, the Eiffel Tower floats.",
        "La tour Eiffel, qui est en bois, comprend :",
    ],
)
def test_manners_do_not_hide_a_claim(verify, text):
    assert verdicts(verify(text)) in (["unsupported"], ["contradicted"], ["partial"])


def test_lists_and_tables_are_checked_and_the_rest_is_left_alone(verify):
    text = (
        "<think>Elle mesure 450 m [2].</think>\n# Tours\n\nLa tour Eiffel est :\n\n"
        "- haute de 330 m\n- haute de 12 m [1]\n\n"
        "| Tour | Étages |\n|---|---|\n| Montparnasse | 59 |\n\nSources :\n[1] Tour Eiffel\n"
    )
    answer = verify(text)
    assert verdicts(answer) == ["unchecked", "supported", "contradicted", "supported"]
    assert answer.text == text.replace("330 m\n", "330 m [1]\n").replace("59 |", "59 [2] |")


def test_the_end_of_a_very_long_sentence_is_checked_too(verify):
    start = "La tour Eiffel mesure 330 m de haut, " * 80
    assert verdicts(verify(f"{start}et elle abrite un aquarium géant [1].")) != ["supported"]


def test_evidence_is_found_in_a_long_source_in_another_language(verify):
    filler = [f"Rule {n} concerns the storage of bicycles in shed {n}." for n in range(30)]
    text = " ".join([*filler[:20], "Dogs are forbidden on the beach.", *filler[20:]])
    answer = verify("Les chiens sont interdits sur la plage.", [{"title": "Rules", "text": text}])
    assert verdicts(answer) == ["supported"]
    assert "Dogs are forbidden" in answer.sentences[0].citations[0].quote


def test_decomposed_accents_and_windows_line_ends_change_nothing(verify):
    text = unicodedata.normalize("NFD", EIFFEL["text"].replace(" a été ", " a été\r\n"))
    claim = unicodedata.normalize("NFD", "La tour Eiffel a été inaugurée en 1889.")
    assert verdicts(verify(claim, [{**EIFFEL, "text": text}])) == ["supported"]


def test_a_quoted_answer_passes_against_its_own_sources(engine):
    engine.add_documents(SOURCES)
    quoted = engine.ask("Combien mesure la tour Eiffel ?")
    checked = engine.verify(quoted.text, quoted.sources)
    assert (checked.text, set(verdicts(checked))) == (quoted.text, {"supported"})


def test_without_sources_the_library_is_used_and_foreign_numbers_are_removed(engine):
    with pytest.raises(UsageError) as raised:
        engine.verify("Le miel cristallise.")
    assert raised.value.code == "no_sources"
    engine.add_documents(SOURCES)
    answer = engine.verify("Le miel cristallise au froid [4]. La tour Eiffel mesure 450 m [1].")
    assert answer.text == "Le miel cristallise au froid [1]. La tour Eiffel mesure 450 m."
    assert verdicts(answer) == ["supported", "contradicted"]
    assert answer.sources[0].title == "Miel"
    assert codes(answer) == ["markers_removed", "citation_added"]
    assert engine.threads() == []


@pytest.mark.parametrize(
    ("text", "sources", "code"),
    [
        (" ", SOURCES, "empty_text"),
        ("a " * 25_001, SOURCES, "text_too_long"),
        ("Il pleut.", ["un texte"], "bad_argument"),
        ("Il pleut.", HONEY, "bad_argument"),
        ("Il pleut.", [HONEY] * 201, "too_many_sources"),
    ],
    ids=lambda value: value if isinstance(value, str) and "_" in value else "",
)
def test_wrong_input_is_refused(engine, text, sources, code):
    with pytest.raises(UsageError) as raised:
        engine.verify(text, sources)
    assert raised.value.code == code
