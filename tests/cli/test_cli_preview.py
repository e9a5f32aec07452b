"""What a terminal shows while a model has not written yet."""

import io

from live_server import wait_until

from renvoi._cli.screen import Screen
from renvoi._cli.turns import _show_in_terminal
from renvoi._core.events import AnswerEvent, SourcesEvent


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_the_sources_and_the_best_quote_show_first_and_stay_text(engine, monkeypatch):
    engine.add_documents([{"title": "Bail", "url": "", "text": "Le loyer est de 720 €."}])
    answer, terminal = engine.ask("Quel est le loyer ?"), Terminal()
    monkeypatch.setattr("sys.stdout", terminal)
    monkeypatch.setenv("TERM", "xterm")

    def events():
        yield SourcesEvent(answer.sources, quote="Le [bold]terme[/bold] est\x1b[2J dû.")
        wait_until(lambda: "« Le [bold]terme[/bold] est" in terminal.getvalue())
        assert "[1] Bail" in terminal.getvalue()
        assert "720" not in terminal.getvalue()
        yield AnswerEvent(answer)

    _show_in_terminal(events(), Screen(as_json=False), "fr", after_question=False)
    assert "720" in terminal.getvalue()
    assert "\x1b[2J" not in terminal.getvalue()
