"""Find the libraries of papers, and open an engine on each."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from renvoi import Engine
from scripts.evaluate.data import Row, read_rows
from scripts.papers.build import build

PROJECT = Path(__file__).resolve().parents[2]
PAPERS = PROJECT / "data" / "papers"
# Nobody reads their papers or their misses, and nothing is fitted on them.
SET_ASIDE = ("expats", "practice")


@dataclass(frozen=True)
class Library:
    """A folder of sources and questions. `work` keeps its built files and its index."""

    folder: Path
    work: Path

    @property
    def name(self) -> str:
        """The name of its folder."""
        return self.folder.name

    @property
    def is_set_aside(self) -> bool:
        """Whether only its totals may be shown."""
        return self.name in SET_ASIDE

    def files(self) -> Path:
        """Build its files if need be, and return their folder."""
        return build(self.folder, self.work / "files" / self.name)

    def rows(self, name: str) -> list[Row]:
        """The rows of one of its JSONL files, or none if it lacks that file."""
        path = self.folder / f"{name}.jsonl"
        return read_rows(path) if path.exists() else []

    @contextmanager
    def engine(self, **options: object) -> Iterator[Engine]:
        """An engine that holds its files."""
        with Engine(self.work / "homes" / self.name, web=False, **options) as engine:
            for failure in engine.add(self.files()).failed:
                print(f"{self.name}: not read: {failure.message}")
            yield engine


def add_library_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options that choose libraries."""
    parser.add_argument(
        "--libraries",
        nargs="+",
        metavar="NAME",
        help="names in data/papers, or folders laid out alike (default: all but those set aside)",
    )
    parser.add_argument("--set-aside", action="store_true", help="only the libraries set aside")
    parser.add_argument(
        "--work",
        type=Path,
        default=PROJECT / ".tools" / "papers",
        help="the folder that keeps built files and indexes for the next run",
    )


def chosen_libraries(arguments: argparse.Namespace) -> list[Library]:
    """The libraries that those options name."""
    names = arguments.libraries or [
        folder.name
        for folder in sorted(PAPERS.iterdir())
        if folder.is_dir() and (folder.name in SET_ASIDE) == arguments.set_aside
    ]
    folders = [PAPERS / name if (PAPERS / name).is_dir() else Path(name) for name in names]
    return [Library(folder, arguments.work) for folder in folders]
