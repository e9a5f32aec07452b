"""Whose request it is, and whether they have asked too much this minute."""

import hmac
import time
from collections import Counter

from fastapi import Request
from fastapi.concurrency import run_in_threadpool

from .._engine import LOCAL_USER
from .._errors import UsageError
from .._settings import Settings
from .._store import AnyStore
from .._users import Users
from . import limits
from .errors import RequestError

_MINUTE_S = 60


class Access:
    """A server `is_open` to this machine while it has neither the operator's token nor a user."""

    def __init__(self, settings: Settings, store: AnyStore) -> None:
        self._token = settings.values.get("token")
        self._records, self._users = store.records, Users(store)
        self.is_open = not self._token and not self._users.tokens()
        rate = settings.values.get("rate_limit", str(limits.RATE))
        if not (rate.isascii() and rate.isdecimal() and len(rate) < 10 and int(rate)):
            raise UsageError("bad_argument", name="RENVOI_RATE_LIMIT", expected="1, 2, 3…")
        self._rate = int(rate)
        self._minute, self._requests = 0, Counter[str]()

    async def look_for_users(self) -> None:
        """The first one closes a running server, and nothing opens it again."""
        tokens = await run_in_threadpool(self._users.tokens) if self.is_open else []
        if tokens:
            self.is_open = False

    async def owner(self, secret: bytes) -> str:
        if self.is_open or (self._token and hmac.compare_digest(secret, self._token.encode())):
            return LOCAL_USER
        owner = await run_in_threadpool(self._users.owner, secret) if secret else None
        if not owner:
            raise RequestError("bad_token")
        return owner

    async def count(self, request: Request, owner: str) -> None:
        """They are counted in the store, for all processes, which costs too much for a GET."""
        if owner == LOCAL_USER:
            return
        minute, second = divmod(int(time.time()), _MINUTE_S)
        if minute != self._minute:
            self._minute, self._requests = minute, Counter()
        self._requests[owner] += 1
        count, limit = self._requests[owner], self._rate * limits.RATE_WITH_READS
        if count <= limit and request.method != "GET":
            # Each counter is used again an hour later, so they do not pile up.
            key, limit = f"{owner} {minute % 60}", self._rate
            count = await run_in_threadpool(self._records.count, "rates", key, 2 * _MINUTE_S)
        if count > limit:
            raise RequestError("rate_limited", limit=limit, seconds=_MINUTE_S - second)
