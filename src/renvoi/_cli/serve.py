"""`renvoi serve` and `renvoi mcp`."""

import errno
import signal
import socket
import sys
from collections.abc import Mapping
from importlib.util import find_spec
from typing import ClassVar
from urllib.parse import quote

from renvoi._core.errors import RenvoiError, UsageError, errors_in
from renvoi._core.settings import Settings
from renvoi._engine.services import Services
from renvoi._engine.workspace import LOCAL_USER, Workspace
from renvoi._text.language import Bilingual, Lang

_LAST_PORT = 65535
_LISTENING = Bilingual(
    "Renvoi écoute sur {url} (API compatibles : {url}/v1). Ctrl-C l'arrête.",
    "Renvoi is listening on {url} (compatible APIs: {url}/v1). Ctrl-C stops it.",
)
_SIGN_IN_LINK = Bilingual(
    "Pour vous connecter, ouvrez ce lien, et gardez-le pour vous :\n\n    {link}\n",
    "To sign in, open this link, and keep it to yourself:\n\n    {link}\n",
)
_TOKEN_PLACE = Bilingual(
    "Le jeton, qui ouvre la page et sert de clé d'API, est dans {place}",
    "The token, which opens the page and is the API key, is in {place}",
)
_TOKEN_SETTING = Bilingual("RENVOI_TOKEN, ou renvoi.toml.", "RENVOI_TOKEN, or renvoi.toml.")
_PLAIN_HTTP = Bilingual(
    "D'autres machines peuvent s'y connecter, sans chiffrement. Hors d'un réseau de confiance, "
    "placez un proxy TLS devant.",
    "Other machines can connect, with no encryption. Beyond a trusted network, put a TLS proxy in "
    "front.",
)


class ServeError(RenvoiError):
    """The server cannot start."""

    _messages: ClassVar[Mapping[str, Bilingual]] = {
        "port_busy": Bilingual(
            "Le port {port} est déjà pris, peut-être par un autre Renvoi. Arrêtez ce programme, ou "
            "choisissez un autre port avec « --port ».",
            "Port {port} is already in use, perhaps by another Renvoi. Stop that program, or "
            'choose another port with "--port".',
        ),
        "cannot_listen": Bilingual(
            "Impossible d'écouter sur {host}, port {port} ({cause}). Vérifiez « --host » et "
            "« --port ».",
            'Cannot listen on {host}, port {port} ({cause}). Check "--host" and "--port".',
        ),
        "mcp_missing": Bilingual(
            "Cette commande demande l'extra « mcp ». Dans le dossier du projet Renvoi, lancez : "
            'pip install ".[mcp]"',
            'This command needs the "mcp" extra. In the folder of the Renvoi project, run: '
            'pip install ".[mcp]"',
        ),
    }


def serve(services: Services, host: str, port: int, lang: Lang) -> int:
    """Run the server until it is stopped."""
    # Imported late: `renvoi mcp` has no use for the HTTP server.
    from renvoi._server.guard import is_loopback
    from renvoi._server.logs import logging_to_stdout
    from renvoi._server.server import Server

    with errors_in(lang):
        server = Server(services)
        listener = _listen(host, port)
    with listener, logging_to_stdout(services.settings.log):
        # Once it has stopped, uvicorn raises the signal again, which would kill the process.
        signal.signal(signal.SIGTERM, server.handle_exit)
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host or "0.0.0.0", host)
        url = f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}"
        print(_banner(services.settings, url, lang), file=sys.stderr)
        if not is_loopback(host):
            print(_PLAIN_HTTP(lang), file=sys.stderr)
        for owner in services.store.owners():
            services.vectors.fill_later(owner)
        services.watch(LOCAL_USER)
        services.start_writer(lang)
        server.run([listener])
    return 0


def mcp(workspace: Workspace, lang: Lang) -> int:
    """Run the MCP server until its client leaves."""
    with errors_in(lang):
        if not find_spec("mcp"):
            raise ServeError("mcp_missing")
    # Imported late: it needs the extra.
    from renvoi._server.mcp import create_server

    # The thread that waits on standard input would hold up a KeyboardInterrupt.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A client gives up on a first call that has to wait for the whole download.
    workspace.services.reranker.fetch(lang)
    workspace.services.watch(workspace.owner)
    workspace.services.start_writer(lang)
    create_server(workspace).run()
    return 0


def _banner(settings: Settings, url: str, lang: Lang) -> str:
    # Imported late: `renvoi mcp` has no use for the token.
    from renvoi._server.secret import operator_token, token_file

    lines = [_LISTENING(lang, url=url)]
    # Anything but a terminal may be a log. A browser does not send what follows the "#".
    if sys.stderr.isatty():
        link = f"{url}/#token={quote(operator_token(settings), safe='')}"
        lines.append(_SIGN_IN_LINK(lang, link=link))
    lines.append(_TOKEN_PLACE(lang, place=token_file(settings) or _TOKEN_SETTING(lang)))
    return "\n".join(lines)


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= _LAST_PORT:
        raise UsageError("bad_argument", name="--port", expected=f"0…{_LAST_PORT}")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        code = "port_busy" if error.errno == errno.EADDRINUSE else "cannot_listen"
        raise ServeError(code, host=host, port=port, cause=error.strerror) from error
