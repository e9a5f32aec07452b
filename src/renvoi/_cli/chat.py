"""A conversation in the terminal."""

import shlex
import sys
from collections.abc import Iterator, Sequence

from renvoi._core.errors import UsageError
from renvoi._core.types import Answer
from renvoi._engine.workspace import AskOptions, Workspace
from renvoi._text.language import Bilingual, Lang

from . import turns
from .consent import ask_with_consent
from .history import without_stale_links
from .screen import Screen

_WELCOME = Bilingual(
    "Posez une question. /sources montre les passages, /sujet X corrige le sujet,\n"
    "/nouveau change de conversation, /quitter ou Ctrl-D sort.",
    "Ask a question. /sources shows the passages, /subject X corrects the subject,\n"
    "/new starts another thread, /quit or Ctrl-D leaves.",
)
_INTERRUPTED = Bilingual("Interrompu. Ctrl-D pour sortir.", "Interrupted. Ctrl-D leaves.")
_NEW = Bilingual("Nouvelle conversation.", "New thread.")
_RESUME = Bilingual(
    "Pour continuer : renvoi threads resume {arguments}",
    "To go on: renvoi threads resume {arguments}",
)


def resume_hint(answer: Answer, paths: Sequence[str], lang: Lang) -> str:
    """Return the command that goes on with a thread. Only `--in` sees the files it read."""
    arguments = [str(answer.thread)]
    for path in paths:
        arguments += ["--in", path]
    return _RESUME(lang, arguments=shlex.join(arguments))


class Chat:
    """A conversation in the terminal. `paths` are those of `--in`."""

    def __init__(
        self,
        workspace: Workspace,
        screen: Screen,
        lang: Lang,
        options: AskOptions,
        paths: Sequence[str],
    ) -> None:
        self._paths = paths
        self._workspace = workspace
        self._screen = screen
        self._lang = lang
        self._options = options
        self._first_scope = options.get("scope")
        self._interactive = sys.stdin.isatty() and screen.is_terminal
        self._last: Answer | None = None

    def run(self) -> None:
        """Answer each line of standard input, until its end or `/quit`."""
        if thread := self._options.get("thread"):
            self._last = self._workspace.thread(thread)[-1]
            if self._interactive:
                turns.replay(without_stale_links(self._workspace, self._last), self._screen)
        self._workspace.services.watch(self._workspace.owner)
        self._workspace.services.start_writer(self._lang)
        self._screen.aside(_WELCOME(self._lang))
        for line in self._read_typed_lines() if self._interactive else sys.stdin:
            if line.strip() in ("/quitter", "/quit", "/exit"):
                break
            try:
                self._handle(line.strip())
            except UsageError as error:
                self._screen.aside(str(error), "red")
            except KeyboardInterrupt:
                self._screen.aside(_INTERRUPTED(self._lang))
        if self._last:
            self._screen.aside(resume_hint(self._last, self._paths, self._lang))

    def _read_typed_lines(self) -> Iterator[str]:
        # Imported late, for the cold start: only a terminal needs it.
        from prompt_toolkit import PromptSession
        from prompt_toolkit.history import InMemoryHistory

        # The history comes from the threads, so deleting a thread deletes its questions here too.
        recent = reversed(self._workspace.threads()[:20])
        asked = [turn.question for thread in recent for turn in self._workspace.thread(thread.id)]
        session: PromptSession[str] = PromptSession(history=InMemoryHistory(asked))
        while True:
            try:
                yield session.prompt("> ")
            except KeyboardInterrupt:
                self._screen.aside(_INTERRUPTED(self._lang))
            except EOFError:
                return

    def _handle(self, line: str) -> None:
        command, _, rest = line.partition(" ")
        if command in ("/nouveau", "/new"):
            self._last = None
            self._options["scope"] = self._first_scope
            self._screen.aside(_NEW(self._lang))
        elif command == "/sources" and self._last:
            for source in without_stale_links(self._workspace, self._last).sources:
                self._screen.source(source, with_text=True)
        elif command in ("/sujet", "/subject") and rest and self._last:
            self._ask(self._last.question, rest)
        elif command[:1] == "/" and command[1:].isalpha() and len(rest.split()) < 2:
            self._screen.aside(_WELCOME(self._lang))
        elif line:
            self._ask(line, None)

    def _ask(self, question: str, subject: str | None) -> None:
        thread = self._last.thread if self._last else None
        self._options.update({"thread": thread, "subject": subject})
        self._last = ask_with_consent(
            self._workspace, self._screen, question, self._options, echo=not self._interactive
        )
