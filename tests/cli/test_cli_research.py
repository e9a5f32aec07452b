"""`renvoi research`, and saving to a file."""

import signal

import pytest
from labour_pages import POINTS, add_pages

from renvoi._cli import main
from renvoi._engine import turn


def test_ctrl_c_keeps_the_report_which_is_saved_and_exported(engine, folder, capsys, monkeypatch):
    add_pages(engine)
    look_up, usual = turn.look_up, signal.getsignal(signal.SIGINT)

    def interrupted(*arguments, **options):
        signal.raise_signal(signal.SIGINT)
        return look_up(*arguments, **options)

    monkeypatch.setattr(turn, "look_up", interrupted)
    assert main(["research", POINTS, "--output", str(folder / "rapport.PDF")]) == 0
    printed = capsys.readouterr()
    assert "Recherche 1 : Combien de jours de congés payés ?" in printed.err
    assert "27 jours" in printed.out
    assert "Arrêté à votre demande" in printed.out
    assert (folder / "rapport.PDF").read_bytes().startswith(b"%PDF")
    assert signal.getsignal(signal.SIGINT) is usual

    [thread] = engine.threads()
    saved = folder / "rapport.docx"
    assert main(["threads", "export", thread.id, "--turn", "1", "--output", str(saved)]) == 0
    assert saved.read_bytes().startswith(b"PK")


@pytest.mark.parametrize("command", ["ask", "research"])
def test_a_wrong_file_is_refused_before_any_search(engine, folder, capsys, command):
    assert main([command, POINTS, "--output", str(folder / "rapport.odt")]) == 2
    assert "docx, pdf, xlsx, ics" in capsys.readouterr().err
    assert engine.threads() == []
