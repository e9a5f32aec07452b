"""A few invented pages on a firm's rules, two of which disagree."""

PAGES = {
    "Télétravail": """Le télétravail est ouvert à tout salarié après sa période d'essai.

## Jours

Un salarié peut télétravailler 2 jours par semaine.

## Indemnité

L'indemnité de télétravail est de 30 € par mois.""",
    "Livret d'accueil": """## Travail à distance

L'indemnité de télétravail est de 45 € par mois.

## Cantine

La cantine est ouverte de 12 h à 14 h.""",
    "Télétravail : matériel prêté": """L'entreprise prête un ordinateur et un écran à chaque salarié
en télétravail. Le matériel est rendu à la fin du contrat.""",
    "Télétravail depuis l'étranger": """Le télétravail depuis l'étranger demande l'accord écrit de
la direction. Il est limité à 20 jours par an.""",
    "Congés payés": "Chaque salarié a droit à 27 jours de congés payés par an.",
}
SUBJECT = "Fais le point sur le télétravail"
POINTS = (
    "Combien de jours de congés payés, quand la cantine est-elle ouverte et qui élève les lamas ?"
)


def add_pages(engine):
    engine.add_documents({"title": title, "url": "", "text": text} for title, text in PAGES.items())
    return engine


def assert_sound(answer):
    """Every sentence is where it says, and bears the numbers of the passages that it quotes."""
    assert [source.number for source in answer.sources] == list(range(1, len(answer.sources) + 1))
    for sentence in answer.sentences:
        assert answer.text[sentence.start : sentence.end] == sentence.text
        for cited in sentence.citations:
            assert answer.sources[cited.source - 1].text[cited.start : cited.end] == cited.quote
            assert f"[{cited.source}]" in sentence.text or sentence.verdict != "supported"
