"""`renvoi serve` and `renvoi mcp`."""

import errno
import signal
import socket
import sys
from collections.abc import Mapping
from importlib.util import find_spec
from typing import ClassVar

from .._engine import Engine
from .._errors import RenvoiError, UsageError, speaking
from .._text.language import Lang, Wording

_LAST_PORT = 65535
_LISTENING = Wording(
    "Renvoi écoute sur {url} (API compatibles : {url}/v1). Ctrl-C l'arrête.",
    "Renvoi is listening on {url} (compatible APIs: {url}/v1). Ctrl-C stops it.",
)
_WITH_TOKEN = Wording(
    "Un jeton (celui d'un utilisateur ou de RENVOI_TOKEN) sert de clé d'API, et de mot de passe "
    "dans un navigateur (le nom d'utilisateur est libre).",
    "A token (a user's, or that of RENVOI_TOKEN) is the API key, and the password in a browser "
    "(any user name will do).",
)


class ServeError(RenvoiError):
    """The server cannot start."""

    _messages: ClassVar[Mapping[str, Wording]] = {
        "port_busy": Wording(
            "Le port {port} est déjà pris, peut-être par un autre Renvoi. Arrêtez ce programme, ou "
            "choisissez un autre port avec « --port ».",
            "Port {port} is already in use, perhaps by another Renvoi. Stop that program, or "
            'choose another port with "--port".',
        ),
        "cannot_listen": Wording(
            "Impossible d'écouter sur {host}, port {port} ({cause}). Vérifiez « --host » et "
            "« --port ».",
            'Cannot listen on {host}, port {port} ({cause}). Check "--host" and "--port".',
        ),
        "token_required": Wording(
            "Sur {host}, d'autres machines pourraient lire vos documents. Mettez dans RENVOI_TOKEN "
            "un jeton secret, long et tiré au hasard, créez des utilisateurs (« renvoi tokens "
            "create NOM »), ou retirez « --host ».",
            "On {host}, other machines could read your documents. Put a long, random, secret token "
            'in RENVOI_TOKEN, create users ("renvoi tokens create NAME"), or drop "--host".',
        ),
        "mcp_missing": Wording(
            "Cette commande demande l'extra « mcp ». Réinstallez Renvoi avec : renvoi[mcp].",
            'This command needs the "mcp" extra. Install Renvoi again with it: renvoi[mcp].',
        ),
    }


class ServeUsageError(ServeError, UsageError):
    """The command asks for something unsafe."""


def serve(engine: Engine, host: str, port: int, lang: Lang) -> int:
    from .._serve.guard import is_loopback
    from .._serve.logs import logging_to_stdout
    from .._serve.server import Server

    with speaking(lang):
        server = Server(engine)
        # It is decided once: a server that is closed never opens, whatever becomes of its users.
        is_open = server.app.state.access.is_open
        if is_open and not is_loopback(host):
            raise ServeUsageError("token_required", host=host)
        listener = _listen(host, port)
    with listener, logging_to_stdout(engine._settings.values):
        # Once it has stopped, uvicorn raises the signal again, which would kill the process.
        signal.signal(signal.SIGTERM, server.handle_exit)
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host or "0.0.0.0", host)
        url = f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}"
        print(_LISTENING(lang, url=url), file=sys.stderr)
        if not is_open:
            print(_WITH_TOKEN(lang), file=sys.stderr)
        for owner in engine._store.owners():
            engine._vectors.fill_later(owner)
        server.run([listener])
    return 0


def mcp(engine: Engine, lang: Lang) -> int:
    with speaking(lang):
        if not find_spec("mcp"):
            raise ServeError("mcp_missing")
    from .._mcp import create_server

    # The thread that waits on standard input would hold up a KeyboardInterrupt.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    create_server(engine).run()
    return 0


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= _LAST_PORT:
        raise UsageError("bad_argument", name="--port", expected=f"0…{_LAST_PORT}")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        code = "port_busy" if error.errno == errno.EADDRINUSE else "cannot_listen"
        raise ServeError(code, host=host, port=port, cause=error.strerror) from error
