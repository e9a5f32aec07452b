"""The built-in writer with a model that is real, and too small to answer well."""

import asyncio
from contextlib import contextmanager

from renvoi._llm.local.origin import TINY

MODEL = TINY.name


@contextmanager
def busy(engine):
    """Hold the writer, as another user's turn would."""
    session = engine._services.writer.session("fr", lambda _: None)
    with asyncio.Runner() as runner:
        runner.run(session.__aenter__())
        try:
            yield
        finally:
            runner.run(session.__aexit__(None, None, None))
