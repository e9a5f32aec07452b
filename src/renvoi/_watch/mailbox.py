"""An IMAP folder, as the user describes it. It never holds a password."""

import ipaddress
import re
from dataclasses import dataclass
from typing import Literal, get_args
from urllib.parse import quote

from renvoi._core.errors import UsageError
from renvoi._store.passages import MAILBOXES

from .errors import MailboxSettingError

MAIL_EVERY_S = 60.0
PASSWORD_VARIABLE = "RENVOI_IMAP_PASSWORD"

Security = Literal["tls", "starttls", "none"]
PORTS: dict[Security, int] = {"tls": 993, "starttls": 143, "none": 143}

_HOST = re.compile(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?")
# A restored record must not be able to send any other secret of the environment to its host.
_VARIABLE = re.compile(rf"{PASSWORD_VARIABLE}(_[A-Z0-9_]+)?")
_LAST_PORT = 65535


@dataclass(frozen=True)
class Mailbox:
    """A folder of an IMAP account.

    `ca` is the file of the authority to trust in place of the system's. The password is in the
    environment's `variable`, or else in the system's keyring.
    """

    user: str
    host: str
    port: int
    folder: str = "INBOX"
    security: Security = "tls"
    ca: str | None = None
    variable: str | None = None

    def check(self) -> None:
        """Raise a `UsageError` unless it is safe to connect. No message repeats a wrong value."""
        address = _ip_address(self.host)
        expectations = [
            # "name:password" is how a URL would carry a password.
            ("USER", "ada@example.org", re.fullmatch(r"[^:]+", self.user)),
            ("USER", "ada@example.org", self.user.isprintable()),
            ("HOST", "imap.example.org", address or _HOST.fullmatch(self.host)),
            ("--port", f"1…{_LAST_PORT}", 0 < self.port <= _LAST_PORT),
            ("--folder", "INBOX", self.folder and self.folder.isprintable()),
            ("--security", ", ".join(PORTS), self.security in get_args(Security)),
            (
                "--password-variable",
                f"{PASSWORD_VARIABLE}, {PASSWORD_VARIABLE}_…",
                self.variable is None or _VARIABLE.fullmatch(self.variable),
            ),
        ]
        for name, expected, is_met in expectations:
            if not is_met:
                raise UsageError("bad_argument", name=name, expected=expected)
        is_loopback = address.is_loopback if address else self.host == "localhost"
        if self.security == "none" and not is_loopback:
            raise MailboxSettingError("mailbox_unencrypted", host=self.host)

    @property
    def account(self) -> str:
        """The user and the server, as a URL has them."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = "" if self.port == PORTS.get(self.security) else f":{self.port}"
        return f"{quote(self.user, safe='')}@{host}{port}"

    @property
    def url(self) -> str:
        """The URL under which its mails are stored."""
        return f"{MAILBOXES}{self.account}/{quote(self.folder, safe='')}"

    @property
    def name(self) -> str:
        """What people are shown."""
        return f"{self.folder} ({self.user})"

    def mail_url(self, validity: int, uid: int) -> str:
        """Return a mail's URL. A UID only means something with its folder's UIDVALIDITY."""
        return f"{self.url}/{validity}-{uid}.eml"


def _ip_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
