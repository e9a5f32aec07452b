"""What each command does."""

import os
from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import datetime

from renvoi._core.errors import StoreError, errors_in
from renvoi._core.settings import load_settings
from renvoi._core.types import FAILED, Answer
from renvoi._engine.services import Services
from renvoi._engine.workspace import LOCAL_USER, AskOptions, Workspace
from renvoi._follow.conversation import validate_question
from renvoi._library.cache import SelectedDocuments, tidy_cache
from renvoi._store import SHARED
from renvoi._text.language import Bilingual, Lang, detect

from . import indexing, turns
from .chat import Chat, resume_hint
from .consent import ask_with_consent
from .doctor import checks
from .exports import check_output, export_thread, save_output
from .history import without_stale_links
from .screen import Screen, location

_NO_DOCUMENT = Bilingual(
    "La bibliothèque est vide : « renvoi add DOSSIER » la remplit.",
    'The library is empty: "renvoi add FOLDER" fills it.',
)
_NO_THREAD = Bilingual("Aucune conversation.", "No thread.")
_NO_PASSAGE = Bilingual(
    "Aucun passage trouvé. Essayez d'autres mots.", "No passage. Try other words."
)
_REMOVED = Bilingual("Retiré de l'index : {name}", "Dropped from the index: {name}")
_SHARED = Bilingual("  (partagé)", "  (shared)")
_DELETED = Bilingual("Conversation supprimée.", "Thread deleted.")
_DATE_WIDTH = len("2025-12-31")
_CHECK_FAILED = 3
_UNCHECKED_NOTICES = ("checker_unavailable", "source_unreachable", "source_unread")
_MARKS = {"ok": ("✓", "green"), "missing": ("!", "yellow"), "broken": ("✗", "red")}


def run(arguments: Namespace) -> int:
    """Run a parsed command, and return its exit status."""
    model = {"model": arguments.model, "model_url": arguments.model_url}
    settings = load_settings(**model)
    screen = Screen(as_json=arguments.json)
    if arguments.command == "doctor":
        found = list(checks(settings))
        for check in found:
            mark, style = _MARKS[check.status]
            screen.record(check, f"{mark} {check.message}", style)
        return 1 if any(check.status == "broken" for check in found) else 0
    with errors_in(settings.lang):
        if arguments.command == "tokens":
            # Imported late, for the cold start.
            from .tokens import manage

            manage(arguments, settings, screen)
            return 0
        if arguments.command in ("backup", "restore"):
            # Imported late, for the cold start.
            from . import store

            screen.line(getattr(store, arguments.command)(settings, arguments.place))
            return 0
    asked = next(iter(getattr(arguments, "questions", [])), "")
    lang = arguments.lang or detect(asked) or settings.lang
    # Reports on files then come in the language of the question too.
    os.environ["RENVOI_LANG"] = lang
    with errors_in(lang), closing(Services(load_settings(**model))) as services:
        workspace = Workspace(services, SHARED if arguments.shared else LOCAL_USER)
        with suppress(StoreError):
            tidy_cache(services.store, LOCAL_USER)
        command = getattr(_Commands(workspace, screen, lang, arguments), arguments.command)
        return command() or 0


@dataclass
class _Commands:
    """The commands that need a workspace. Each is a method, which may return an exit status."""

    workspace: Workspace
    screen: Screen
    lang: Lang
    arguments: Namespace

    def ask(self) -> None:
        """Answer the questions in order, as one thread."""
        arguments, settings = self.arguments, self.workspace.settings
        asked, spoken, answers = arguments.questions, None, []
        if arguments.audio or arguments.speak:
            # Imported late, for the cold start: it loads NumPy.
            from .voice import SpokenFile, transcribe_questions

            spoken = arguments.speak and SpokenFile(arguments.speak, settings.home, self.lang)
            asked += transcribe_questions(
                arguments.audio or [], settings, self.screen, self.lang, arguments.lang
            )
        questions = [validate_question(question) for question in asked or [""]]
        check_output(arguments.output)
        options = self._options()
        for number, question in enumerate(questions, 1):
            options["subject"] = self.arguments.subject if number == len(questions) else None
            echo = len(questions) > 1
            answer = ask_with_consent(self.workspace, self.screen, question, options, echo=echo)
            options["thread"] = answer.thread
            answers.append(answer)
        if spoken:
            spoken.save(answers)
        self._conclude(answers)

    def research(self) -> None:
        """Write a report on a question."""
        question = validate_question(self.arguments.questions[0])
        check_output(self.arguments.output)
        options = self._options()
        options["research"] = True
        answer = ask_with_consent(self.workspace, self.screen, question, options, echo=False)
        self._conclude([answer])

    def chat(self) -> None:
        """Hold a conversation in the terminal."""
        options = self._options()
        self.workspace.services.vectors.fill_later(self.workspace.owner)
        Chat(self.workspace, self.screen, self.lang, options, self.arguments.paths or []).run()

    def add(self) -> int:
        """Index files, folders or URLs. The status is 1 if one of them failed."""
        report = indexing.index(self.workspace, self.arguments.targets, self.screen, self.lang)
        self.screen.record(report, indexing.summary(report, self.lang))
        indexing.complete(self.workspace, self.screen, self.lang)
        return 1 if report.failed else 0

    def remove(self) -> None:
        """Drop documents from the index."""
        for target in self.arguments.targets:
            for document in self.workspace.remove(target):
                name = location(document.url) or document.title
                self.screen.record(document, _REMOVED(self.lang, name=name))

    def list(self) -> None:
        """List the documents of the library, with their dates and labels."""
        documents = self.workspace.documents()
        for document in documents:
            day = (document.date or "-")[:_DATE_WIDTH].ljust(_DATE_WIDTH)
            line = f"{document.id}  {day}  {document.label}  {location(document.url)}".rstrip()
            if document.shared:
                line += _SHARED(self.lang)
            self.screen.record(document, line)
        if not documents:
            self.screen.aside(_NO_DOCUMENT(self.lang))

    def mailbox(self) -> int:
        """Add a mailbox, or else check them all."""
        # Imported late, for the cold start.
        from .watches import manage_mailboxes

        return manage_mailboxes(self.arguments, self.workspace, self.screen, self.lang)

    def watched(self) -> None:
        """List the watched folders and mailboxes."""
        # Imported late, for the cold start.
        from .watches import list_watches

        list_watches(self.workspace, self.screen, self.lang)

    def search(self) -> None:
        """Show the passages that best match a query."""
        arguments = self.arguments
        library = self.workspace.library(self._within())
        sources = self.workspace.search(
            " ".join(arguments.words),
            within=library,
            limit=arguments.limit,
            scope=arguments.scope or "documents",
            domains=arguments.domains,
            recency=arguments.recency,
        )
        for source in sources:
            self.screen.source(source, with_text=True)
        shown = [replace(source, cited=True) for source in sources]
        for notice in library.notices(shown, self.lang):
            self.screen.aside(notice.message, "yellow")
        if not sources:
            searched = arguments.scope in ("web", "both") or library.documents()
            self.screen.aside((_NO_PASSAGE if searched else _NO_DOCUMENT)(self.lang))

    def verify(self) -> int:
        """Check a text against its sources. With `--strict`, a failed check gives status 3."""
        # Imported late, for the cold start.
        from renvoi._engine.verify import validate_text

        from . import verify

        arguments = self.arguments
        text = validate_text(verify.read_answer(arguments.answer, self.lang))
        sources = verify.read_sources(arguments.sources, self.lang) if arguments.sources else None
        answer = self.workspace.verify(
            text, sources, within=self._within(), lang=arguments.lang, question=arguments.question
        )
        if self.screen.as_json:
            self.screen.record(answer, "")
        else:
            verify.show(answer, self.screen)
        if not arguments.strict:
            return 0
        # A guard that could not look must not wave a text through.
        is_unchecked = any(notice.code in _UNCHECKED_NOTICES for notice in answer.notices)
        failed = any(sentence.verdict in FAILED for sentence in answer.sentences)
        return _CHECK_FAILED if is_unchecked or failed else 0

    def serve(self) -> int:
        """Serve the page and the APIs until the server is stopped."""
        # Imported late, for the cold start.
        from .serve import serve

        return serve(self.workspace.services, self.arguments.host, self.arguments.port, self.lang)

    def mcp(self) -> int:
        """Serve the MCP tools on standard input and output."""
        # Imported late, for the cold start.
        from .serve import mcp

        return mcp(self.workspace, self.lang)

    def threads(self) -> None:
        """Show, resume, delete or export a thread, or else list them."""
        match self.arguments.action:
            case "show":
                for turn in self.workspace.thread(self.arguments.thread):
                    shown = (
                        turn if self.screen.as_json else without_stale_links(self.workspace, turn)
                    )
                    turns.replay(shown, self.screen)
            case "resume":
                self.chat()
            case "delete":
                self.workspace.delete_thread(self.arguments.thread)
                self.screen.line(_DELETED(self.lang))
            case "export":
                export_thread(self.workspace, self.arguments, self.screen)
            case _:
                threads = self.workspace.threads()
                for thread in threads:
                    when = f"{datetime.fromisoformat(thread.updated).astimezone():%Y-%m-%d %H:%M}"
                    self.screen.record(
                        thread, f"{thread.id}  {when}  {thread.turns:>3}  {thread.title}"
                    )
                if not threads:
                    self.screen.aside(_NO_THREAD(self.lang))

    def _conclude(self, answers: Sequence[Answer]) -> None:
        """Say how to go on with the thread, and save the answers if that was asked."""
        last = answers[-1]
        if not self.screen.as_json:
            if last.thread:
                self.screen.aside(resume_hint(last, self.arguments.paths or [], last.lang))
            indexing.catch_up(self.workspace, last, self.screen, self.lang)
        if self.arguments.output:
            save_output(answers, self.arguments.output, self.screen)

    def _options(self) -> AskOptions:
        arguments = self.arguments
        if arguments.thread:
            # A wrong id is refused before the indexing, which may be long.
            self.workspace.thread(arguments.thread)
        within = self._within()
        return AskOptions(
            thread=arguments.thread,
            scope=arguments.scope,
            within=within,
            strict=arguments.strict,
            lang=arguments.lang,
            domains=arguments.domains,
            recency=arguments.recency,
        )

    def _within(self) -> SelectedDocuments | None:
        """The documents under `--in`, once what changed there is indexed."""
        paths = self.arguments.paths
        return indexing.select(self.workspace, paths, self.screen, self.lang) if paths else None
