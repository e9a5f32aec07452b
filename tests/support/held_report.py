"""Holds a report in its second search until it is stopped."""

import threading

from live_server import PATIENCE_S

from renvoi._engine import turn


def hold_second_search(monkeypatch):
    look_up, calls = turn.look_up, []

    def held(request, scope, tools, **options):
        calls.append(request)
        if len(calls) == 2:
            stopped = threading.Event()
            with tools.cancellation.calling(stopped.set):
                assert stopped.wait(PATIENCE_S)
        return (yield from look_up(request, scope, tools, **options))

    monkeypatch.setattr(turn, "look_up", held)
