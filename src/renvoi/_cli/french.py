"""An argument parser that speaks French, which argparse does not."""

import re
import sys
from argparse import ArgumentParser, HelpFormatter
from typing import Any, NoReturn

_USAGE_ERROR = 2
_PLACEHOLDERS = {
    "ANSWER": "RÉPONSE",
    "COMMAND": "COMMANDE",
    "FILE": "FICHIER",
    "FOLDER_OR_URL": "DOSSIER_OU_URL",
    "ID_OR_PATH": "ID_OU_CHEMIN",
    "ID_OR_USER": "ID_OU_UTILISATEUR",
    "HOST": "ADRESSE",
    "NAME": "NOM",
    "PATH": "CHEMIN",
    "PATH_OR_URL": "CHEMIN_OU_URL",
    "QUERY": "RECHERCHE",
    "SUBJECT": "SUJET",
    "USER": "UTILISATEUR",
}
_ERRORS = {
    r"the following arguments are required: (.*)": r"il manque \1",
    r"unrecognized arguments: (.*)": r"arguments inconnus : \1",
    r"argument (\S+): invalid choice: (.*) \(choose from (.*)\)": r"\1 : \2 n'est pas parmi \3",
    r"argument (\S+): invalid int value: (.*)": r"\1 : \2 n'est pas un nombre entier",
    r"argument (\S+): expected .*": r"\1 demande une valeur",
    r"argument (\S+): ignored explicit argument .*": r"\1 ne prend pas de valeur",
    r"argument (\S+): .*": r"\1 est incorrect",
}


class _FrenchFormatter(HelpFormatter):
    """Lays the help out with French headings."""

    def add_usage(self, usage: Any, actions: Any, groups: Any, prefix: str | None = None) -> None:
        super().add_usage(usage, actions, groups, "usage : " if prefix is None else prefix)

    def start_section(self, heading: str | None) -> None:
        # Argparse adds the colon.
        super().start_section("arguments " if heading == "positional arguments" else f"{heading} ")


class FrenchParser(ArgumentParser):
    """A parser whose headings, placeholders and errors are in French."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options, add_help=False, formatter_class=_FrenchFormatter)
        self.add_argument("-h", "--help", action="help", help="afficher cette aide")

    def add_argument(self, *names: str, **options: Any) -> Any:
        """Add an argument, with its placeholder translated."""
        return super().add_argument(*names, **_with_french_placeholder(options))

    def add_subparsers(self, **options: Any) -> Any:
        """Add commands, with their placeholder translated."""
        return super().add_subparsers(**_with_french_placeholder(options))

    def error(self, message: str) -> NoReturn:
        """Say what is wrong with the command line, and exit."""
        matches = (
            (re.fullmatch(english, message, re.DOTALL), french)
            for english, french in _ERRORS.items()
        )
        said = next((found.expand(french) for found, french in matches if found), message)
        self.print_usage(sys.stderr)
        self.exit(_USAGE_ERROR, f"{self.prog} : {said}. Voyez « {self.prog} --help ».\n")


def _with_french_placeholder(options: dict[str, Any]) -> dict[str, Any]:
    if options.get("metavar") in _PLACEHOLDERS:
        return options | {"metavar": _PLACEHOLDERS[options["metavar"]]}
    return options
