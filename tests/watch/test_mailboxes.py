"""Mailboxes, on a real Dovecot."""

import io
import json
import logging
import socket
import uuid

import keyring
import pytest
from dovecot import PASSWORD, mail, running_dovecot
from keyring.backend import KeyringBackend
from keyring.backends import null
from live_server import wait_until
from watching import states, texts

from renvoi import UsageError
from renvoi._cli import main
from renvoi._watch import imap, mail_watch, watcher
from renvoi._watch.mailbox import Mailbox

RENT = mail("Loyer", "Le loyer mensuel passe à 845 euros.")
BOILER = mail("Visite", "Voir la pièce jointe.", ("devis.txt", "La chaudière coûte 3 200 euros."))


class MemoryKeyring(KeyringBackend):
    """It stands in for the desktop's keyring, which needs a session."""

    priority = 0

    def __init__(self):
        self.kept = {}

    def get_password(self, service, username):
        return self.kept.get((service, username))

    def set_password(self, service, username, password):
        self.kept[service, username] = password

    def delete_password(self, service, username):
        del self.kept[service, username]


@pytest.fixture(autouse=True)
def _settings(monkeypatch, _own_settings):
    monkeypatch.setenv("RENVOI_VECTORS", "off")
    monkeypatch.setenv("RENVOI_LANG", "en")
    monkeypatch.setenv("RENVOI_IMAP_PASSWORD", PASSWORD)
    monkeypatch.setattr(keyring.core, "_keyring_backend", null.Keyring())


@pytest.fixture(scope="module")
def dovecot():
    with running_dovecot() as server:
        yield server


@pytest.fixture
def user():
    return f"{uuid.uuid4().hex[:8]}@example.org"


@pytest.fixture
def inbox(dovecot, user):
    with dovecot.client(user) as client:
        for message in RENT, BOILER:
            client.append("INBOX", message)
        client.select_folder("INBOX")
        yield client


@pytest.fixture
def add(dovecot, user):
    def add(*options, host="127.0.0.1", user=user, ca=("--ca", dovecot.certificate)):
        return main(["mailbox", "add", user, host, "--port", str(dovecot.tls_port), *ca, *options])

    return add


def sync(capsys):
    capsys.readouterr()
    assert main(["mailbox", "sync", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    return len(report["added"]), len(report["removed"])


def all_text(engine):
    return " ".join(texts(engine).values())


@pytest.mark.system
def test_mail_and_attachments_answer_and_a_deleted_mail_stops(engine, inbox, add, capsys):
    assert add() == 0
    assert "3 200 euros" in engine.ask("Combien coûte la chaudière ?").text
    answer = engine.ask("Quel est le loyer mensuel ?")
    assert "845 euros" in answer.text
    assert inbox.search("SEEN") == []
    inbox.delete_messages([1])
    assert sync(capsys) == (0, 1)
    assert "845" not in engine.ask("Quel est le loyer mensuel ?").text
    assert "845 euros" in engine.thread(answer.thread)[0].text
    inbox.remove_flags([1], [b"\\Deleted"])
    assert sync(capsys) == (1, 0)


@pytest.mark.system
def test_only_new_mail_is_fetched(inbox, add, capsys, monkeypatch):
    add()
    fetched, content = [], imap.OpenFolder.content
    monkeypatch.setattr(
        imap.OpenFolder, "content", lambda self, uid: fetched.append(uid) or content(self, uid)
    )
    inbox.append("INBOX", mail("Clés", "Les clés sont chez la gardienne."))
    assert sync(capsys) == (1, 0)
    assert sync(capsys) == (0, 0)
    assert fetched == [3]


@pytest.mark.system
def test_a_renumbered_folder_is_read_again_without_what_was_removed(engine, inbox, add, capsys):
    name = "Reçus été"
    inbox.create_folder(name)
    for message in RENT, BOILER:
        inbox.append(name, message)
    assert add("--folder", name) == 0
    engine.remove(next(d.id for d in engine.documents() if d.title == "Loyer"))
    assert sync(capsys) == (0, 0)
    inbox.delete_folder(name)
    assert main(["mailbox", "sync"]) == 1
    assert (states(engine)[0].error, len(engine.documents())) == ("mailbox_folder_not_found", 1)
    inbox.create_folder(name)
    for message in BOILER, mail("Clés", "Les clés sont chez la gardienne."), RENT:
        inbox.append(name, message)
    assert sync(capsys) == (2, 1)
    assert sorted(document.title for document in engine.documents()) == ["Clés", "Visite"]


@pytest.mark.system
def test_a_running_process_follows_the_mailbox(engine, inbox, add, monkeypatch):
    monkeypatch.setattr(watcher, "MAIL_EVERY_S", 0.2)
    engine._services.watch("local")
    add()
    inbox.append("INBOX", mail("Clés", "Les clés sont chez la gardienne."))
    inbox.delete_messages([1])
    inbox.expunge()
    wait_until(lambda: "gardienne" in all_text(engine) and "845" not in all_text(engine))
    monkeypatch.setenv("RENVOI_IMAP_PASSWORD", "expired")
    wait_until(lambda: states(engine)[0].error == "mailbox_login_refused")
    assert len(engine.documents()) == 2


@pytest.mark.system
def test_an_oversized_mail_is_not_fetched(engine, inbox, add, capsys, monkeypatch):
    monkeypatch.setattr(mail_watch, "MAX_FILE_MB", 1)
    inbox.append("INBOX", mail("Gros", "Une ligne.\n" * 100_000))
    assert add() == 1
    assert "too large" in capsys.readouterr().err
    assert (len(engine.documents()), states(engine)[0].failed) == (2, 1)


@pytest.mark.system
@pytest.mark.parametrize("security", ["starttls", "none"])
def test_other_ways_to_connect(engine, dovecot, inbox, add, security):
    assert add("--security", security, "--port", str(dovecot.port)) == 0
    assert len(engine.documents()) == 2


@pytest.mark.system
def test_a_certificate_must_be_trusted_and_name_the_host(engine, dovecot, add, capsys):
    assert add(ca=()) == 1
    assert add("--security", "starttls", "--port", str(dovecot.port), ca=()) == 1
    assert add(host="localhost") == 1
    assert capsys.readouterr().err.count("is not trusted") == 3
    assert states(engine) == []


@pytest.mark.system
def test_the_password_is_written_nowhere(engine, inbox, add, tmp_path, capsys, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    assert add() == 0
    assert main(["watched", "--json"]) == 0
    assert main(["backup", str(tmp_path / "backup")]) == 0
    monkeypatch.setenv("RENVOI_IMAP_PASSWORD", f"{PASSWORD}-wrong")
    assert main(["mailbox", "sync"]) == 1
    printed = "".join(capsys.readouterr())
    assert "refuses the name or the password" in printed
    files = [file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()]
    assert any(b"example.org" in content for content in files)
    for content in (*files, printed.encode(), caplog.text.encode()):
        assert b"te-42" not in content


@pytest.mark.system
def test_a_variable_serves_one_account(add, capsys, monkeypatch):
    assert add() == 0
    assert add(user="bob") == 2
    assert "already holds" in capsys.readouterr().err
    monkeypatch.setenv("RENVOI_IMAP_PASSWORD_BOB", PASSWORD)
    assert add("--password-variable", "RENVOI_IMAP_PASSWORD_BOB", user="bob") == 0


@pytest.mark.system
def test_a_typed_password_goes_to_the_keyring(engine, dovecot, inbox, user, add, monkeypatch):
    monkeypatch.delenv("RENVOI_IMAP_PASSWORD")
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", terminal)
    monkeypatch.setattr("getpass.getpass", lambda prompt: PASSWORD)
    assert add() == 1
    assert states(engine) == []
    keyring.set_keyring(ring := MemoryKeyring())
    assert add() == 0
    assert list(ring.kept.values()) == [PASSWORD]
    assert len(engine.remove(f"imap://{user}@127.0.0.1:{dovecot.tls_port}/INBOX")) == 2
    assert (ring.kept, states(engine), engine.documents()) == ({}, [], [])


def test_a_server_that_is_down_is_named(capsys):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = str(closed.getsockname()[1])
        assert main(["mailbox", "add", "ada", "127.0.0.1", "--port", port]) == 1
    assert "does not answer" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"host": "imap.example.org", "security": "none"}, "mailbox_unencrypted"),
        ({"host": "localhost.example.org", "security": "none"}, "mailbox_unencrypted"),
        ({"host": "imaps://ada:secret@imap.example.org"}, "bad_argument"),
        ({"user": "ada:secret"}, "bad_argument"),
        ({"user": "ada\r\nA1 LOGOUT"}, "bad_argument"),
        ({"variable": "RENVOI_MODEL_KEY"}, "bad_argument"),
        ({"port": 70000}, "bad_argument"),
    ],
)
def test_unsafe_descriptions_are_refused_without_being_repeated(fields, code):
    with pytest.raises(UsageError) as raised:
        Mailbox(**{"user": "ada", "host": "127.0.0.1", "port": 993} | fields).check()
    assert raised.value.code == code
    assert "secret" not in str(raised.value)
