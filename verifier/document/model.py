"""What is understood of a document: its links, each with a role and the facts in its scope."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from verifier.document.answers import Premise
from verifier.document.facts import (
    Fact,
    Origin,
)
from verifier.document.roles import Role
from verifier.document.setting import Setting
from verifier.document.symbols import Symbols
from verifier.reading.document import Document, Formula, Reference
from verifier.reading.syntax import Chain, Link, Node

_FAR = 60
"""In places, which count links and sentences."""


@dataclass(frozen=True, eq=False)
class Item:
    """One relation sign of a document."""

    formula: Formula
    chain: Chain
    link: Link
    """With its left side filled in, if it continues an earlier display."""
    place: int
    role: Role
    cue: str
    setting: Setting
    own: Symbols
    """What the document itself declares."""
    premises: Sequence[Premise] = ()
    converse: Link | None = None
    """After `⇔` or `⇐`: the equation that must follow from this one."""
    continues: bool = False
    declares: bool = False
    """Whether it is one of the declarations of a `Given` paragraph."""
    from_book: bool = False
    goals: tuple[Link, ...] | None = None
    """What the exercise asks for, if the document is read as a solution of one."""
    unresolved: tuple[str, ...] = ()
    """What it cites, though nothing of that name was read."""
    fixed: frozenset[Node] = frozenset()
    """What its own sentence sets equal to something."""
    is_converse: bool = False

    def is_far_from(self, origin: Origin) -> bool:
        """Whether something was said long before it, under another heading."""
        return origin.section != self.setting.usage.section and self.place - origin.place > _FAR

    @property
    def in_chain(self) -> bool:
        return self.continues or len(self.chain.links) > 1


@dataclass(frozen=True)
class Model:
    document: Document
    items: tuple[Item, ...]
    declared: Symbols
    """What it has declared by its end."""
    facts: tuple[Fact[Any], ...]
    numbered: dict[str, list[Fact[Any]]]
    warnings: tuple[str, ...]


class Neighbours(Protocol):
    """The documents that one refers to."""

    def imported(self, document: Document, target: str, warnings: list[str]) -> Symbols:
        """What the file that a `Given` paragraph links to declares."""

    def linked(self, document: Document, reference: Reference) -> Sequence[Fact[Any]]:
        """What an ordinary link to another file brings into scope."""

    def quoted(self, link: Link) -> Symbols | None:
        """The book's symbols, if a link carries one of its numbers and is in its notation."""
