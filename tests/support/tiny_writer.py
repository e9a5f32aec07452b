"""The built-in writer with a model that is real, and too small to answer well."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from live_server import PATIENCE_S

from renvoi._llm.local.origin import TINY

MODEL = TINY.name


@contextmanager
def busy(engine):
    """Hold the writer, as another user's turn would."""
    held, done = threading.Event(), threading.Event()

    async def hold():
        async with engine._services.writer.session("fr", lambda _: None):
            held.set()
            done.wait(PATIENCE_S)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, hold())
        try:
            assert held.wait(PATIENCE_S)
            yield
        finally:
            done.set()
