"""Whose request it is, and whether they have asked too much this minute."""

import hmac
import time
from collections import Counter
from contextlib import suppress

from fastapi import Request
from fastapi.concurrency import run_in_threadpool

from renvoi._core.errors import StoreError
from renvoi._core.settings import Settings
from renvoi._engine.workspace import LOCAL_USER
from renvoi._store import Store
from renvoi._store.users import Users, digest_of

from . import limits, passes
from .errors import RequestError
from .secret import operator_token

_MINUTE_S = 60


class Access:
    """The tokens that a server takes: the operator's, and those of its users."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self._operator_digest = digest_of(operator_token(settings).encode())
        self._records, self._users = store.records, Users(store)
        self._rate = settings.rate_limit
        self._minute, self._requests = 0, Counter[str]()

    async def owner(self, token_digest: str) -> str:
        """Whose data the token with this digest opens."""
        if hmac.compare_digest(token_digest, self._operator_digest):
            return LOCAL_USER
        owner = await run_in_threadpool(self._users.owner, token_digest)
        if not owner:
            raise RequestError("bad_token")
        return owner

    async def signer(self, cookie: str, path: str) -> str:
        """The digest of the token that asked for this pass."""
        if passes.is_valid(cookie, self._operator_digest, path):
            return self._operator_digest
        for token_digest in await run_in_threadpool(self._users.digests):
            if passes.is_valid(cookie, token_digest, path):
                return token_digest
        raise RequestError("bad_token")

    async def count(self, request: Request, owner: str) -> None:
        """Count a user's request, and raise a `RequestError` past the rate limit.

        Requests are counted in the store, for all processes, which costs too much for a GET.
        Uploads are counted apart, so that a dropped folder does not keep its user from asking.
        """
        if owner == LOCAL_USER:
            return
        minute, second = divmod(int(time.time()), _MINUTE_S)
        if minute != self._minute:
            self._minute, self._requests = minute, Counter()
        self._requests[owner] += 1
        count, limit = self._requests[owner], self._rate * limits.RATE_WITH_READS
        if count <= limit and request.method != "GET":
            # Each counter is used again an hour later, so they do not pile up.
            key = f"{owner} {minute % 60}"
            if request.method == "POST" and request.scope["path"] == limits.UPLOAD_PATH:
                key += " uploads"
            # On a full disk users can still read, within this process's own limit.
            with suppress(StoreError):
                count = await run_in_threadpool(self._records.count, "rates", key, 2 * _MINUTE_S)
                limit = self._rate
        if count > limit:
            raise RequestError("rate_limited", limit=limit, seconds=_MINUTE_S - second)
