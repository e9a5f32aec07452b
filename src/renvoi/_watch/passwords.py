"""A mailbox's password, in a variable or in the system's keyring.

It is no setting, since `renvoi.toml` goes into backups. `keyring` is slow to import, and each of
its backends raises errors of its own.
"""

import os
from contextlib import suppress

from renvoi._text.language import Bilingual

from .errors import MailboxError
from .mailbox import Mailbox

_SERVICE = "renvoi"
_KEYRING = Bilingual("le trousseau du système", "the system's keyring")


def password_of(mailbox: Mailbox) -> str:
    """Return a mailbox's password, or raise a `MailboxError`."""
    password = os.environ.get(mailbox.variable) if mailbox.variable else _from_keyring(mailbox)
    if not password:
        place = mailbox.variable or _KEYRING
        raise MailboxError("mailbox_no_password", account=mailbox.user, place=place)
    return password


def keep_password(mailbox: Mailbox, password: str) -> None:
    """Put a password in the keyring, or raise a `MailboxError`."""
    import keyring

    with suppress(Exception):
        keyring.set_password(_SERVICE, mailbox.account, password)
    # A keyring that is turned off takes a password, and keeps nothing.
    if _from_keyring(mailbox) != password:
        raise MailboxError("mailbox_no_keyring")


def forget_password(mailbox: Mailbox) -> None:
    """Take a password out of the keyring, if it is there."""
    if not mailbox.variable:
        import keyring

        with suppress(Exception):
            keyring.delete_password(_SERVICE, mailbox.account)


def _from_keyring(mailbox: Mailbox) -> str | None:
    import keyring

    with suppress(Exception):
        return keyring.get_password(_SERVICE, mailbox.account)
    return None
