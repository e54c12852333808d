"""A document as the later layers see it: formulas in their prose."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING

from verifier.reading.source import Source, Span
from verifier.reading.syntax import Chain, Node

if TYPE_CHECKING:
    from verifier.reading.tex.macros import Macro


class InputError(Exception):
    """An input cannot be read. The message names it and the cause."""


@dataclass(frozen=True, slots=True)
class Formula:
    source: Source
    span: Span
    """The mathematics, without its delimiters."""
    display: bool
    chains: tuple[Chain, ...]
    expressions: tuple[Node, ...] = ()
    """The readable parts that have no relation sign, as in "the matrix $A$"."""
    paragraph: int = 0
    """Counts paragraphs through the document."""
    section: int = 0
    """Counts headings through the document."""
    directives: frozenset[str] = frozenset()
    """What `verify:` comments just before it ask for: `skip`, `cross-check`, `goal`."""
    label: str | None = None
    tag: str | None = None
    """Its first `\\tag` or typed number, even if it has no link."""
    trail: str = ""
    """The words after its last chain, and the punctuation that it ends with."""
    macros: Mapping[str, Macro] = field(default_factory=dict, compare=False, repr=False)
    """The macros in force at its start, with which an edited copy can be read."""
    markdown: bool = False
    """Whether Markdown's escapes were undone in it."""
    raised_indices: frozenset[str] = frozenset()
    """The letters whose superscripts its document uses as indices."""
    transpose_marks: str = ""
    """Which of `'` and the `t` of `^t` its document writes for a transpose."""
    respell: Callable[[Node], Node] | None = field(default=None, compare=False, repr=False)
    """What has put its sides into other letters than the source's, as an edited copy's must be."""
    unread: str = ""
    """Why it only marks the place of mathematics that was not read, such as a missing file's."""
    decimal_comma: bool = False
    """Whether its document writes `2{,}5` for 2.5."""


class BlockKind(Enum):
    DOCUMENT = auto()
    SECTION = auto()
    THEOREM = auto()
    """Also a lemma, proposition, corollary or claim."""
    ASSUMPTION = auto()
    """Also a hypothesis or condition."""
    DEFINITION = auto()
    """Also notation."""
    PROOF = auto()
    """Also a solution."""
    EXAMPLE = auto()
    """Also an exercise, problem or remark."""
    ITEM = auto()
    """Of a list."""
    CASE = auto()
    """From a paragraph that opens with "Case 1" or the like to the next, or an item that does.
    Those words stay in the paragraph."""


@dataclass(frozen=True, eq=False)
class Block:
    kind: BlockKind
    parent: Block | None
    title: str = ""
    """The words of its heading or optional argument, without mathematics."""
    label: str | None = None
    """For a Markdown heading that is given none, the anchor that GitHub makes of it."""
    number: str | None = None
    """As typed: `2` for **Lemma 2.**"""
    name: str = ""
    """The word used, in full and in lower case: `lemma`. A section has one if headed by one."""


@dataclass(frozen=True)
class Words:
    """Prose without markup. White space is one space, and is kept beside another part."""

    text: str
    span: Span


@dataclass(frozen=True)
class Reference:
    """An `\\eqref` or its like, or a link to an anchor or a relative file."""

    label: str
    """Empty if it names only a file."""
    file: str
    """The target of a link, without its fragment."""
    words: str
    """The link's own text."""
    span: Span


@dataclass(frozen=True, eq=False)
class Paragraph:
    """It ends at a blank line, and at the edge of a block or of a table's row."""

    source: Source
    block: Block
    """The innermost."""
    parts: tuple[Words | Formula | Reference, ...]
    """Never empty. Each formula of the document is in exactly one paragraph."""
    hidden: bool = False
    """Whether it is a `verify: given` comment."""
    heading: bool = False
    """Whether it is the heading of its section, or a theorem's title that is more than words."""
    in_table: bool = False


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph that says something to the checker."""

    source: Source
    span: Span
    text: str
    paragraph: int


@dataclass(frozen=True, slots=True)
class Document:
    """A file, with the formulas of the files that it includes in their places."""

    path: str
    sources: tuple[Source, ...]
    formulas: tuple[Formula, ...]
    title: str = ""
    """Its first heading."""
    imports: tuple[Passage, ...] = ()
    """The target of each Markdown link in a `Given` paragraph."""
    not_covered: tuple[Passage, ...] = ()
    """The paragraphs that start with `Not covered`."""
    warnings: tuple[str, ...] = ()
    paragraphs: tuple[Paragraph, ...] = ()
