"""Read an IMAP folder, and change nothing in it."""

import logging
import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from renvoi._core.errors import UsageError

from .errors import MailboxError
from .mailbox import Mailbox

# Their UIDs come on one line, of which Python's client takes a million bytes.
MAX_MAILS = 100_000
_TIMEOUT_S = 30

# At lower levels, it would log the whole exchange.
logging.getLogger("imapclient").setLevel(logging.WARNING)


class OpenFolder:
    """A folder that is open for reading. Its UIDs hold for as long as `validity` is the same."""

    def __init__(self, client: IMAPClient, name: str) -> None:
        self._client = client
        try:
            status = client.select_folder(name, readonly=True)
        except IMAPClientAbortError:
            raise
        except IMAPClientError:
            names = ", ".join(sorted(str(listed) for *_, listed in client.list_folders()))
            raise MailboxError("mailbox_folder_not_found", folder=name, names=names) from None
        if status[b"EXISTS"] > MAX_MAILS:
            raise MailboxError("mailbox_too_large", limit=MAX_MAILS)
        self.validity = int(status.get(b"UIDVALIDITY", 0))

    def uids(self) -> list[int]:
        """Return the UIDs of the mails, newest first, without those that are marked as deleted."""
        return sorted(self._client.search("UNDELETED"), reverse=True)

    def sizes(self, uids: Sequence[int]) -> dict[int, int]:
        """Return by UID the size of each of these mails that is still there."""
        fetched = self._client.fetch(uids, ["RFC822.SIZE"])
        return {uid: fields.get(b"RFC822.SIZE", 0) for uid, fields in fetched.items()}

    def content(self, uid: int) -> bytes | None:
        """Return a whole mail, which is not marked as seen, or None if it has just been deleted."""
        content: bytes | None = (
            self._client.fetch([uid], ["BODY.PEEK[]"]).get(uid, {}).get(b"BODY[]")
        )
        return content


@contextmanager
def open_folder(mailbox: Mailbox, password: str) -> Iterator[OpenFolder]:
    """Connect, and open a mailbox. Failures of the network or the server are `MailboxError`s."""
    mailbox.check()
    try:
        context = ssl.create_default_context(cafile=mailbox.ca)
    except OSError:
        raise UsageError("bad_argument", name="--ca", expected="*.pem") from None
    host, port, is_tls = mailbox.host, mailbox.port, mailbox.security == "tls"
    try:
        client = IMAPClient(host, port, ssl=is_tls, ssl_context=context, timeout=_TIMEOUT_S)
        try:
            if mailbox.security == "starttls":
                client.starttls(context)
            _log_in(client, mailbox.user, password)
            yield OpenFolder(client, mailbox.folder)
            with suppress(OSError, IMAPClientError):
                client.logout()
        finally:
            with suppress(OSError):
                client.shutdown()
        return
    except ssl.SSLCertVerificationError:
        code = "mailbox_certificate"
    except LoginError:
        code = "mailbox_login_refused"
    except (OSError, IMAPClientError, UnicodeError):
        code = "mailbox_unreachable"
    # Raised here, it has no link to the library's error, which may quote the password.
    raise MailboxError(code, host=host, port=port)


def _log_in(client: IMAPClient, user: str, password: str) -> None:
    # LOGIN cannot carry an accent or a line break.
    if client.has_capability("AUTH=PLAIN"):
        client.plain_login(user, password)
    elif (user + password).isascii() and password.isprintable():
        client.login(user, password)
    else:
        raise LoginError
