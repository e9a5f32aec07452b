"""The `renvoi` command. Results go to stdout; progress, notices and errors to stderr."""

import io
import os
import sys
from collections.abc import Sequence

from renvoi._core.errors import RenvoiError, UsageError
from renvoi._text.language import ambient_language

from .arguments import parser

_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command that the arguments name, and return its exit status."""
    # Windows would write to a pipe or a file in a code page, which lacks "→" and "✓".
    is_code_page = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding="utf-8" if is_code_page else None, errors="backslashreplace"
            )
    arguments = parser(ambient_language()).parse_args(argv)
    try:
        # Imported late, so that `--help` and a wrong command answer at once.
        from renvoi._core.private_files import protect_home
        from renvoi._core.settings import load_settings

        settings = load_settings()
        protect_home(settings.home)
        if arguments.command in ("ask", "research", "search", "chat"):
            # Imported late: only these commands need a model at once.
            from renvoi._models.catalogue import read_ahead

            read_ahead(settings)
        # Imported last, so that the vocabulary loads meanwhile.
        from .commands import run

        status = run(arguments)
        sys.stdout.flush()
    except RenvoiError as error:
        print(f"renvoi: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        # Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return status
