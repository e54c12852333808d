"""Which file of which book a target names.

A book has a folder of Markdown files for each chapter. A number belongs to the file of that name,
or else to the first file of its chapter that tags it: notation files come first, then numbered
results, then exercises. Finding a number reads no other chapter.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from verifier.library.numbers import Number
from verifier.reading.document import InputError

_FOLDER = "derivations"
_CONTENTS = "README"
_TAG = re.compile(r"\\tag\*?\s*\{([^{}]*)\}")
_TITLE = re.compile(r"^# +(.*\S)", re.MULTILINE)
_SUBHEADING = re.compile(r"^## ", re.MULTILINE)
_NO_GOAL = re.compile(r"^No goal: *((?:.+\n?)+)", re.MULTILINE)
_READ_OFF = re.compile(r"^It may be read off (?:.+\n?)+", re.MULTILINE)
_OTHER_WAY = "Or else"
_CHAPTER = re.compile(r"^\| \[(\w+)\]\S* \| (.+) \| (\d+) \|$", re.MULTILINE)
_USUAL_NOTATION = re.compile(r"\]\((\w+)/notation\.md\)")
_SUGGESTIONS = 4


class LibraryError(InputError):
    """The library has no such book, target or exercise."""


@dataclass(frozen=True)
class Entry:
    """One file of a book."""

    book: str
    folder: str
    """`03` or `C`; empty at the top of the book."""
    name: str
    """`3.86`, `ex3.16`, or a word for a file of shared notation."""
    text: str

    @property
    def path(self) -> str:
        return str(PurePosixPath(_FOLDER, self.book, self.folder, f"{self.name}.md"))

    @property
    def title(self) -> str:
        return match[1] if (match := _TITLE.search(self.text)) else self.name

    @property
    def chapter(self) -> str:
        """`3` or `C`; empty for notation that the whole book shares."""
        number = Number.parse(self.name)
        return number.chapter_name if number else self.folder.lstrip("0")

    @property
    def is_notation(self) -> bool:
        return Number.parse(self.name) is None

    @property
    def is_exercise(self) -> bool:
        return (number := Number.parse(self.name)) is not None and number.is_exercise

    @property
    def problem(self) -> str:
        """The text without its solution, which starts at the second heading."""
        return _SUBHEADING.split(self.text, maxsplit=1)[0].rstrip() + "\n"

    @property
    def why_no_goal(self) -> str:
        """Empty unless it is an exercise that asks for no formula."""
        return " ".join(match[1].split()) if (match := _NO_GOAL.search(self.problem)) else ""

    @property
    def has_a_misprint(self) -> bool:
        return any(f"\n{opening}" in self.text for opening in ("Misprint in", "Erratum:"))

    @property
    def read_off(self) -> str:
        """The paragraph that names the results of which an exercise is a mere case."""
        return match[0] if (match := _READ_OFF.search(self.problem)) else ""

    @property
    def other_ways(self) -> list[int]:
        """The lines at which its goals start afresh, in another form that will do as well."""
        lines = enumerate(self.problem.splitlines(), 1)
        return [number for number, line in lines if line.startswith(_OTHER_WAY)]

    @cached_property
    def tags(self) -> frozenset[str]:
        return frozenset(str(n) for tag in _TAG.findall(self.text) if (n := Number.parse(tag)))

    @property
    def numbers(self) -> tuple[str, ...]:
        """Every number that runs this entry, its own name first."""
        book = open_book(self.book)
        tagged = [tag for tag in self.tags - {self.name} if book.owner(tag) == self]
        return (*([] if self.is_notation else [self.name]), *sorted(tagged, key=_book_order))


class Chapter(NamedTuple):
    """A row of a book's table of contents."""

    name: str
    subject: str
    exercises: int


def _book_order(name: str) -> tuple[tuple[int, ...], str]:
    return Number.parse(name) or (), name


class _Folder:
    """The entries of one chapter, each read only when it is needed."""

    def __init__(self, book: str, name: str, path: Path) -> None:
        self._book, self._name, self._path = book, name, path
        self._entries: dict[str, Entry] = {}

    @cached_property
    def _names(self) -> dict[str, None]:
        names = (file.stem for file in self._path.iterdir() if file.suffix == ".md")
        return dict.fromkeys(sorted((each for each in names if each != _CONTENTS), key=_book_order))

    def _read(self, name: str) -> Entry:
        if name not in self._entries:
            try:
                text = (self._path / f"{name}.md").read_text(encoding="utf-8-sig")
            except (OSError, UnicodeDecodeError) as error:
                raise LibraryError(f"cannot read {name}.md of {self._book}: {error}") from error
            self._entries[name] = Entry(self._book, self._name, name, text)
        return self._entries[name]

    def entry(self, name: str) -> Entry | None:
        return self._read(name) if name in self._names else None

    def entries(self) -> Iterator[Entry]:
        return map(self._read, self._names)

    def owner(self, number: Number) -> Entry | None:
        name = str(number)
        if (entry := self.entry(name)) or number.is_exercise:
            return entry
        return next((entry for entry in self.entries() if name in entry.tags), None)


class Book:
    """A folder for each chapter, and at the top whatever belongs to none."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self._path = folder

    @cached_property
    def _folders(self) -> dict[str, _Folder]:
        """By the chapter's name, in the book's order."""
        names = sorted((each.name for each in self._path.iterdir() if each.is_dir()), key=_rank)
        return {n.lstrip("0"): _Folder(self.name, n, self._path / n) for n in ("", *names)}

    @cached_property
    def _contents(self) -> str:
        file = self._path / f"{_CONTENTS}.md"
        return file.read_text(encoding="utf-8-sig") if file.is_file() else ""

    @property
    def chapters(self) -> list[Chapter]:
        return [Chapter(n, subject, int(k)) for n, subject, k in _CHAPTER.findall(self._contents)]

    @property
    def usual_chapter(self) -> str:
        """The one whose notation the table of contents links to."""
        return match[1].lstrip("0") if (match := _USUAL_NOTATION.search(self._contents)) else ""

    def entry(self, path: str) -> Entry | None:
        """The file at a path within the book, such as `03/model`."""
        chapter, _, name = path.removesuffix(".md").rpartition("/")
        folder = self._folders.get(chapter.lstrip("0"))
        return folder.entry(name) if folder else None

    def named(self, name: str) -> Entry | None:
        """The file of that name in any chapter. The usual chapter's comes first."""
        paths = (f"{chapter}/{name}" for chapter in ("", self.usual_chapter, *self._folders))
        return next(filter(None, map(self.entry, paths)), None)

    def entries(self, chapter: str | None = None) -> tuple[Entry, ...]:
        folders = (each for name, each in self._folders.items() if chapter in (None, name))
        return tuple(entry for folder in folders for entry in folder.entries())

    def owner(self, target: str) -> Entry | None:
        """The entry that a number belongs to."""
        if (number := Number.parse(target)) is None:
            return None
        folder = self._folders.get(number.chapter_name, self._folders[""])
        return folder.owner(number)


def _rank(folder: str) -> tuple[bool, str]:
    return not folder.isdigit(), folder.zfill(4)


def location() -> Path:
    """The folder of books: a wheel has it inside this package, and a checkout at its top level."""
    package = Path(__file__).resolve().parent
    return package / "books" if (package / "books").is_dir() else package.parents[1] / _FOLDER


@cache
def _books() -> dict[str, Book]:
    folders = sorted(location().iterdir(), key=lambda folder: folder.name)
    return {
        folder.name: Book(folder.name, folder)
        for folder in folders
        if folder.is_dir() and not folder.name.startswith(("_", "."))
    }


def books() -> tuple[str, ...]:
    return tuple(_books())


def is_book(name: str) -> bool:
    return name.casefold() in map(str.casefold, _books())


def open_book(name: str) -> Book:
    for book in _books().values():
        if book.name.casefold() == name.casefold():
            return book
    raise LibraryError(f"unknown book `{name}`; the library has {', '.join(books())}")


def _searched(book: str | None) -> list[Book]:
    return list(_books().values()) if book is None else [open_book(book)]


def entries(book: str | None = None, chapter: str | None = None) -> tuple[Entry, ...]:
    """Every entry of a chapter, of a book, or of all books."""
    name = chapter and chapter.upper().lstrip("0")
    found = tuple(entry for searched in _searched(book) for entry in searched.entries(name))
    if chapter is not None and not found:
        raise LibraryError(f"the library has no chapter `{chapter}`; --list shows what it has")
    return found


def find(target: str, book: str | None = None) -> Entry:
    """The entry that a number, or the name of a notation file, stands for."""
    lookups = (b.owner(target) or b.entry(target) or b.named(target) for b in _searched(book))
    found = list(filter(None, lookups))
    if len(found) > 1:
        holders = " and ".join(entry.book for entry in found)
        raise LibraryError(f"`{target}` is in {holders}; choose one with --book")
    if not found:
        nearest = ", ".join(_nearest(target, book))
        advice = f"the nearest are {nearest}" if nearest else "--list shows what it has"
        raise LibraryError(f"the library has no `{target}`; {advice}")
    return found[0]


def _nearest(target: str, book: str | None) -> list[str]:
    known = {name for entry in entries(book) for name in (entry.name, *entry.tags)}
    if (wanted := Number.parse(target)) is None:
        from difflib import get_close_matches

        return get_close_matches(target, sorted(known), _SUGGESTIONS)

    def distance(number: Number) -> tuple[int, int, Number]:
        # The same number as an exercise or in another chapter is as likely a slip as a neighbour.
        slips = (number[:2] != wanted[:2]) + (number.is_exercise != wanted.is_exercise)
        return slips + (number.place != wanted.place), abs(number.place - wanted.place), number

    numbers = sorted(filter(None, map(Number.parse, known)), key=distance)
    return [str(number) for number in sorted(numbers[:_SUGGESTIONS])]


def entry_at(path: Path) -> Entry | None:
    """The entry that a file is: it has that entry's folder, name and text."""
    folder = path.resolve().parent
    for top, within in ((folder, path.stem), (folder.parent, f"{folder.name}/{path.stem}")):
        book = _books().get(top.name)
        entry = book.entry(within) if book and path.suffix == ".md" and path.is_file() else None
        if entry and entry.text == path.read_text(encoding="utf-8-sig", errors="replace"):
            return entry
    return None


def entry_meant_by(path: Path) -> Entry | None:
    """The entry for a path that leaves out the chapter's folder, as in `prml/model.md`."""
    book = _books().get(path.parent.name)
    return book.named(path.stem) if book and path.suffix == ".md" and not path.exists() else None
