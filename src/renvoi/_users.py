"""The users of a server, who are known by their tokens alone.

A token is 256 random bits, so its SHA-256 digest, which is all that is stored, needs no salt.
"""

import hashlib
import re
import secrets
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import ClassVar

from ._errors import NotFoundError, UsageError
from ._store import AnyStore
from ._text.language import Wording

_KIND = "tokens"
# It keeps a user's data apart from the operator's and the shared library, whatever the name.
_OWNER = "user:"
_NAME = re.compile(r"\w[\w.@-]{0,63}")
_A_NAME = Wording("jusqu'à 64 lettres, chiffres et . @ - _", "up to 64 letters, digits and . @ - _")
_ID_LENGTH = 12


class UnknownUserError(NotFoundError):
    _messages: ClassVar[Mapping[str, Wording]] = {
        "token_not_found": Wording(
            "Aucun jeton ne correspond à « {name} ». « renvoi tokens list » les énumère.",
            'No token matches "{name}". "renvoi tokens list" shows them.',
        )
    }


@dataclass(frozen=True)
class Token:
    """What is kept of a token. The times are ISO, in UTC."""

    id: str
    user: str
    created: str
    revoked: str | None


class Users:
    def __init__(self, store: AnyStore) -> None:
        self._records = store.records

    def create(self, user: str) -> tuple[Token, str]:
        """A new token, and its secret, which cannot be had again."""
        if not _NAME.fullmatch(user := _normal(user)):
            raise UsageError("bad_argument", name="USER", expected=_A_NAME)
        secret = f"renvoi_{secrets.token_urlsafe(32)}"
        key = _digest(secret.encode())
        self._put(key, token := Token(key[:_ID_LENGTH], user, _now(), None))
        return token, secret

    def tokens(self) -> list[Token]:
        """The revoked ones too: a server must not open to all because its last user has left."""
        return sorted(self._all().values(), key=lambda token: (token.user, token.created))

    def owner(self, secret: bytes) -> str | None:
        """Whose data a secret opens."""
        record = self._records.get(_KIND, _digest(secret))
        return owner_of(record["user"]) if record and not record["revoked"] else None

    def revoke(self, id_or_user: str) -> list[Token]:
        return self._revoke(id_or_user, "id", "user")

    def lock_out(self, user: str) -> str:
        """Revoke all of a user's tokens, and give the owner of their data."""
        return owner_of(self._revoke(user, "user")[0].user)

    def forget(self, user: str) -> None:
        for key, token in self._all().items():
            if token.user == _normal(user):
                self._records.delete(_KIND, key)

    def _revoke(self, name: str, *fields: str) -> list[Token]:
        revoked = []
        for key, token in self._all().items():
            if any(getattr(token, field) == _normal(name) for field in fields):
                revoked.append(replace(token, revoked=token.revoked or _now()))
                self._put(key, revoked[-1])
        if not revoked:
            raise UnknownUserError("token_not_found", name=name)
        return revoked

    def _all(self) -> dict[str, Token]:
        return {key: Token(**record) for key, record in self._records.all(_KIND).items()}

    def _put(self, key: str, token: Token) -> None:
        self._records.put(_KIND, key, vars(token))


def owner_of(user: str) -> str:
    return _OWNER + user


def user_of(owner: str) -> str | None:
    """None for the operator."""
    return owner.removeprefix(_OWNER) if owner.startswith(_OWNER) else None


def _normal(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def _digest(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
