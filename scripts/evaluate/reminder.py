"""Ask a real model 40 follow-ups at the end of a long thread. The method is in docs/quality.md.

Each thread has asked about two look-alike subjects, and the follow-up is about the later one.
"""

import argparse
import asyncio
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from renvoi import Engine, Source
from renvoi._follow.conversation import from_messages
from renvoi._follow.reminder import without_answer
from renvoi._llm.backend import Message
from renvoi._llm.budget import fit
from renvoi._llm.prompt import PromptInput
from renvoi._llm.tokens import estimate
from scripts.papers.judge import comparable, contains

THREAD_TOKENS, WINDOW, REPLY_TOKENS = 1200, 8192, 26
FORCED_OPENING = "Écris une nouvelle réponse, qui commence par « À propos de »."
WAYS = ("none", "last, with a forced opening", "before the task", "before the task, question only")
DISHES = ["gratin", "flan", "potage", "soufflé", "clafoutis", "risotto", "cake", "velouté"]
FOODS = ["poireaux", "potirons", "poires", "épinards", "navets", "cerises", "noix", "carottes"]
# Two subjects; then three times a question, a sentence, and its value for each. Model-labelled.
TOPICS = """
le Pérou | le Chili
Quelle est la capitale de {} ? | Sa capitale est {}. | Lima | Santiago
Quand ce pays est-il devenu indépendant ? | Le pays est indépendant depuis {}. | 1821 | 1818
Quelle est sa monnaie ? | Sa monnaie est le {}. | sol | peso

le phare de Kervao | le phare de Kerlouan
Où se trouve {} ? | Il se dresse à {}. | Plouarzel | Porspoder
Combien mesure-t-il ? | Il mesure {}. | 41 m | 58 m
Quand a-t-il été construit ? | Il a été construit en {}. | 1849 | 1902

le contrat Alizé | le contrat Alizé Plus
Qui gère {} ? | Il est géré par {}. | Mme Roux | M. Vidal
Quelle est sa franchise ? | Sa franchise est de {}. | 150 € | 90 €
Et le préavis ? | Le préavis est de {}. | deux mois | un mois

la salle Monet | la salle Manet
À quel étage est {} ? | Elle est au {}. | deuxième étage | cinquième étage
Combien de places a-t-elle ? | Elle a {}. | 24 places | 60 places
Quel est son tarif ? | Son tarif est de {} la journée. | 180 € | 320 €

le four Brasa 40 | le four Brasa 60
Quel est le prix de {} ? | Son prix est de {}. | 349 € | 529 €
Combien pèse-t-il ? | Il pèse {}. | 27 kg | 36 kg
Et la garantie ? | La garantie dure {}. | deux ans | cinq ans

Claire Morvan | Claire Morin
Quel est le métier de {} ? | Elle est {}. | architecte | notaire
Où habite-t-elle ? | Elle habite à {}. | Vannes | Dijon
Quel âge a-t-elle ? | Elle a {}. | 47 ans | 33 ans

le lac de Sorme | le lac de Sault
Dans quel département est {} ? | Il se situe dans {}. | le Jura | le Cantal
Quelle est sa profondeur ? | Sa profondeur atteint {}. | 19 m | 72 m
Quels poissons y trouve-t-on ? | On y trouve des {}. | brochets | truites

le musée Ardant | le musée Arbaud
Que présente {} ? | Il présente des {}. | faïences | horloges
Quel jour ferme-t-il ? | Il ferme le {}. | mardi | lundi
Combien coûte l'entrée de ce musée ? | L'entrée coûte {}. | 7 € | 11 €

la société Nordex | la société Norvex
Que fabrique {} ? | Elle fabrique des {}. | hélices | pompes
Qui la dirige ? | Elle est dirigée par {}. | Paul Étienne | Sonia Kader
Combien de salariés a cette entreprise ? | Elle emploie {}. | 85 salariés | 240 salariés

le sentier des Crêtes | le sentier des Combes
D'où part {} ? | Il part de {}. | Mijoux | Lélex
Quelle est sa longueur ? | Sa longueur est de {}. | 14 km | 23 km
Et le dénivelé ? | Le dénivelé est de {}. | 620 m | 980 m
"""


class Case(NamedTuple):
    """A follow-up, the two sources that seem to answer, and the value of each."""

    history: list[Message]
    question: str
    sources: list[Source]
    right: str
    wrong: str


def exchange(question: str, answer: str) -> list[Message]:
    return [Message(role="user", content=question), Message(role="assistant", content=answer)]


def other_talk() -> list[Message]:
    chance, messages = random.Random(1), []
    while sum(estimate(message["content"]) for message in messages) < THREAD_TOKENS:
        dish, food, minutes = chance.choice(DISHES), chance.choice(FOODS), chance.randint(20, 50)
        answer = f"Mélangez les {food} avec des œufs, puis faites cuire {minutes} minutes."
        messages += exchange(f"Comment faire un {dish} aux {food} ?", answer)
    return messages


def topics() -> Iterator[tuple[list[str], list[list[str]]]]:
    for block in TOPICS.strip().split("\n\n"):
        subjects, *facts = (line.split(" | ") for line in block.splitlines())
        yield subjects, facts


def title_of(subject: str) -> str:
    name = subject.removeprefix("le ").removeprefix("la ")
    return name[0].upper() + name[1:]


def documents() -> Iterator[dict[str, str]]:
    for subjects, facts in topics():
        for side, subject in enumerate(subjects):
            text = " ".join(sentence.format(values[side]) for _, sentence, *values in facts)
            yield {"title": title_of(subject), "text": text}


def cases() -> Iterator[Case]:
    """The right source is the first in half of them."""
    talk = other_talk()
    for subjects, ((opening, said, *known), *facts) in topics():
        for side in 0, 1:
            history = list(talk)
            for each in 1 - side, side:
                question = opening.format(subjects[each]).replace("de le ", "du ")
                history += exchange(question, said.format(known[each]))
            for question, sentence, *values in facts:
                sources = [
                    Source(n + 1, "document", None, title, "", None, "fr", None, text, False)
                    for n in (0, 1)
                    for title, text in [(title_of(subjects[n]), sentence.format(values[n]))]
                ]
                yield Case(history, question, sources, values[side], values[1 - side])


def is_right(case: Case, reply: str) -> bool:
    text = comparable(reply)
    return contains(text, case.right) and not contains(text, case.wrong)


async def compare_reminders(engine: Engine) -> Counter[str]:
    """Send the prompt of a server's model, with the whole thread, in each of the `WAYS`."""
    model, right = engine._services.llm, Counter(dict.fromkeys(WAYS, 0))
    async with model.session("fr", print) as client:
        backend = await model.backend(client)
        count = partial(backend.count, client)
        for case in cases():
            followup = engine.follow(case.question, case.history)
            reminder = followup.reminder if followup else ""
            past = from_messages(case.history)
            asked = PromptInput("answer", case.question, "fr", case.sources, "", "", past)
            reminders = "", "", reminder, without_answer(reminder)
            for way, before_task in zip(WAYS, reminders, strict=True):
                with_reminder = replace(asked, reminder=before_task)
                messages = (await fit(with_reminder, WINDOW, count, late_system_message=False))[0]
                if "forced" in way and reminder:
                    messages[-1]["content"] += f"\n\n{FORCED_OPENING}\n{reminder}"
                deltas = backend.stream(client, messages, REPLY_TOKENS)
                reply = "".join([delta.text async for delta in deltas]).strip()
                right[way] += is_right(case, reply)
                print(f"{is_right(case, reply):d} {way}: {reply!r}", flush=True)
    return right


def ask_engine(engine: Engine) -> int:
    """Ask as a user would: the engine finds the sources, and chooses the prompt."""
    engine.add_documents(documents())
    right = 0
    for case in cases():
        answer = engine.ask(case.question, history=case.history)
        right += is_right(case, answer.text)
        print(f"{is_right(case, answer.text):d} {case.question} {answer.text!r}", flush=True)
    return right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=("reminders", "answers"))
    parser.add_argument("--model", default="local")
    arguments = parser.parse_args()
    total = len(list(cases()))
    with (
        tempfile.TemporaryDirectory() as home,
        Engine(home, web=False, model=arguments.model) as engine,
    ):
        if arguments.measure == "answers":
            print(f"{ask_engine(engine)}/{total}")
            return
        for way, right in asyncio.run(compare_reminders(engine)).items():
            print(f"{way:<34}{right}/{total}")


if __name__ == "__main__":
    main()
