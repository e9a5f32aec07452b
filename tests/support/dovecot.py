"""A real Dovecot on loopback, with a certificate of its own, and mails to put in it."""

import grp
import os
import pwd
import shutil
import socket
import ssl
import subprocess
import tempfile
from contextlib import contextmanager
from email.message import EmailMessage
from pathlib import Path
from typing import NamedTuple

from imapclient import IMAPClient
from live_server import wait_until

PASSWORD = "clé-très-secrète-42"

_CONFIGURATION = """
protocols = imap
listen = 127.0.0.1
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
ssl_cert = <{folder}/certificate.pem
ssl_key = <{folder}/key.pem
auth_failure_delay = 0
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
mail_location = maildir:{folder}/mail/%u
passdb {{
  driver = static
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/mail/%u
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""


class Dovecot(NamedTuple):
    """A running server. Any user name has an account, whose password is `PASSWORD`."""

    port: int
    tls_port: int
    certificate: str

    def client(self, user):
        """The user's own mail program."""
        context = ssl.create_default_context(cafile=self.certificate)
        client = IMAPClient("127.0.0.1", self.tls_port, ssl_context=context, timeout=30)
        client.plain_login(user, PASSWORD)
        return client


@contextmanager
def running_dovecot():
    program = shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, "these tests need Dovecot"
    # Dovecot reads no mail as root, and another account cannot enter pytest's folders.
    account = pwd.getpwnam("nobody") if os.getuid() == 0 else pwd.getpwuid(os.getuid())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        (folder / "mail").mkdir()
        os.chown(folder / "mail", account.pw_uid, account.pw_gid)
        request = """openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes
            -days 2 -keyout key.pem -out certificate.pem -subj /CN=Dovecot
            -addext subjectAltName=IP:127.0.0.1"""
        subprocess.run(request.split(), cwd=folder, check=True, capture_output=True)
        with (
            socket.create_server(("127.0.0.1", 0)) as a,
            socket.create_server(("127.0.0.1", 0)) as b,
        ):
            port, tls_port = a.getsockname()[1], b.getsockname()[1]
        user, group = account.pw_name, grp.getgrgid(account.pw_gid).gr_name
        values = {"user": user, "group": group, "port": port, "tls_port": tls_port}
        configuration = _CONFIGURATION.format(folder=folder, password=PASSWORD, **values)
        (folder / "dovecot.conf").write_text(configuration, encoding="utf-8")
        process = subprocess.Popen([program, "-F", "-c", folder / "dovecot.conf"])
        try:
            wait_until(lambda: process.poll() is not None or (folder / "run/master.pid").exists())
            assert process.poll() is None, "Dovecot did not start"
            yield Dovecot(port, tls_port, str(folder / "certificate.pem"))
        finally:
            process.terminate()
            process.wait()


def mail(subject, text, attachment=None):
    message = EmailMessage()
    message["From"], message["To"] = "Régie Morel <regie@example.org>", "ada@example.org"
    message["Subject"], message["Date"] = subject, "Tue, 04 Mar 2025 09:30:00 +0100"
    message.set_content(text)
    if attachment:
        message.add_attachment(attachment[1], filename=attachment[0])
    return message.as_bytes()
