"""The syntax of a formula: what was written, before any name has a meaning.

Spacing, sizing, colour, plain `{}` and other decoration leave no trace, so two spellings of one
formula give equal trees.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import chain

from verifier.reading.source import Span


class Kind(Enum):
    """The kinds of node, each with what its `text` and `args` hold."""

    __hash__ = object.__hash__

    EMPTY = auto()
    """A part that the author left out, such as a sum's limit."""
    UNREADABLE = auto()
    """A whole side that could not be read. `text` is the reason, and names the token."""
    NUMBER = auto()
    """`text` is an unsigned decimal: `2`, `0.25`.
    `12{,}000` is `12000`, and `2.5\\%` is `0.025`."""
    LETTER = auto()
    """`text` is one letter in plain Unicode: `x`, `α`, `Φ`. `\\varphi` is `φ`."""
    WORD = auto()
    """An upright name of several letters: `Var`, `Gam`, `KL`, `ML`, `const`, `diag`."""
    MARK = auto()
    """`text` is `∞`, `∅`, `…` (any ellipsis), `·` or `:` (a blank argument or index, as in
    `y_{i\\bullet}`), `*`, `+` or `-` (alone)."""
    ACCENT = auto()
    """(base). `text` is `hat`, `bar`, `tilde`, `dot`, `ddot`, `check`, `breve`, `ring`, `star`,
    `dagger`, `prime`, or `complement` (`\\neg A`, `A^\\complement`; but `A^c` is a POWER).
    It sits inside a subscript: `\\hat{x_i}` and `x'_i` are both SUBSCRIPT(ACCENT(x), i)."""
    SUBSCRIPT = auto()
    """(base, item...), an item for each comma. `A_{ij}` has the one item JUXTAPOSED(i, j). It sits
    inside a superscript, whichever came first. `x_{1:t}` and `P_{k|k-1}` have one item, a GROUP."""
    POWER = auto()
    """(base, exponent). `A^{-T}` is POWER(TRANSPOSE(A), NEGATIVE(1)); `x^{(i)}` keeps its GROUP;
    `0^+` and `X^+` have the exponent MARK; `\\sin^2 x` is POWER(FUNCTION, 2)."""
    TRANSPOSE = auto()
    """(base)."""
    FACTORIAL = auto()
    """(base)."""
    DOUBLE_FACTORIAL = auto()
    """(base)."""
    ROOT = auto()
    """(body, degree or EMPTY)."""
    GROUP = auto()
    """(item...). `text` is the opening bracket, each separator, and the closing one: `()`, `[]`,
    `{}`, `(|,)`, `(;,)`, `⟨,⟩`, `[‖]`, `(,]`, `⌊⌋`. Scripts go round it, so that `f(x)^2` is
    JUXTAPOSED(f, POWER(GROUP, 2)). A side or a limit that has a `|` or `:` gets round brackets:
    the `Y | Z` of `X ⊥ Y | Z` is `(|)`, and what is below `\\sum_{i : y_i = 1}` is `(:)`."""
    BARS = auto()
    """(body) between single bars. A `vmatrix` is BARS(MATRIX), and `\\#\\{…\\}` BARS(GROUP)."""
    NORM = auto()
    """(body, subscript or EMPTY)."""
    SUM = auto()
    """(term...), two or more. A subtracted term is a NEGATIVE, whose span has its sign."""
    NEGATIVE = auto()
    """(body). Also the "all but i" of `z_{\\setminus i}` and `z_{\\neg i}`."""
    PLUS_MINUS = auto()
    """(body), wherever a NEGATIVE can be. `text` is `±` or `∓`."""
    SET_OPERATION = auto()
    """(operand...) joined by the sign in `text`: `∩`, `∪`, `∖`, `∧` or `∨`. The last two are also
    "and" and "or" between conditions, in brackets or in a case."""
    JUXTAPOSED = auto()
    """(factor...), two or more. Only meaning can tell the call `f(x)` from a product."""
    TIMES = auto()
    """(factor...) joined by the sign in `text`: `·` (also `*`), `×`, `⊙`, `∘`, `⊘` or `⊗`.
    The exponent of `x^{\\odot 2}` is one, whose first factor is EMPTY."""
    FRACTION = auto()
    """(numerator, denominator). `text` is `/` if it was written with a slash."""
    BINOMIAL = auto()
    """(top, bottom), also of `{}_nC_k` and `{}^nC_k`."""
    FUNCTION = auto()
    """(argument, subscript or EMPTY). `text` is `ln`, `log`, `exp`, `det`, `tr`, `sin`, `arctan`,
    `cosh`, `max`... A bracketed argument is its GROUP, which may have several items."""
    BIG = auto()
    """(body, below or EMPTY, above or EMPTY). `text` is `sum`, `prod`, `lim`, `union`,
    `intersection`, or, where they have a subscript, `max`, `min`, `argmax`, `argmin`, `sup`,
    `inf`."""
    INTEGRAL = auto()
    """(body, below or EMPTY, above or EMPTY, variable), nested for each further variable. In
    `\\int dx` the body is 1. The variable of `d(z + μ)` is a GROUP,
    and that of `dF(x)` JUXTAPOSED."""
    DERIVATIVE = auto()
    """(body, variable...), a variable for each order, outermost first. `text` is `d`, `∂` or `∇`.
    A bare `\\nabla` has the variable EMPTY."""
    EVALUATED = auto()
    """(body, below, above or EMPTY): `\\left. f \\right|_{x=0}`, or `[F(x)]_a^b` with both."""
    MATRIX = auto()
    """(ROW...), whatever its brackets."""
    CASES = auto()
    """(ROW...), each a value and its condition; that is EMPTY for "otherwise"."""
    ROW = auto()
    """(cell...)."""
    LIST = auto()
    """(item...) joined by commas: `a, b` in `a, b \\in R`, and `1, \\dots, N` after `n =`."""
    RELATION = auto()
    """(side...) inside brackets or a script. `text` has a character of `SIGNS` for each sign.
    In `x_{<t}` the first side is EMPTY."""


PRIME = "′"
INDEX_LETTERS = frozenset("ijklmnt")
NOT_INDEPENDENT = "\N{FORKING}"
SIGNS = "=≔≡≈∝<≤>≥≠≻⪰≺⪯∈∉⊂⊆⊃⊇∼→←≪≫⊥" + NOT_INDEPENDENT
"""The relation signs, one character for all the spellings of each. `≔` is any defining sign, and
`⊥` independence or orthogonality. Equality in distribution is `∼`."""


@dataclass(frozen=True, slots=True)
class Node:
    kind: Kind
    text: str = ""
    args: tuple[Node, ...] = ()
    font: str = ""
    """Of a LETTER or NUMBER: `bold` (also `\\vec`), `cal`, `bb`, `frak`, `roman`, or empty."""
    span: Span = field(default=Span(0, 0), compare=False)
    """All of its source, font commands included. What a macro's body makes points at the call."""
    _hash: int = field(default=0, init=False, compare=False, repr=False)
    _below: tuple[Node, ...] = field(default=(), init=False, compare=False, repr=False)

    def __hash__(self) -> int:
        if not self._hash:
            object.__setattr__(self, "_hash", hash((self.kind, self.text, self.args, self.font)))
        return self._hash

    def __reduce__(self) -> tuple[type[Node], tuple[Kind, str, tuple[Node, ...], str, Span]]:
        """A hash is not valid in another process."""
        return Node, (self.kind, self.text, self.args, self.font, self.span)

    def walk(self) -> Iterator[Node]:
        """This node and all below it, in reading order."""
        if self.args and not self._below:
            below, pending = [], [*reversed(self.args)]
            while pending:
                below.append(node := pending.pop())
                pending += node.args[::-1]
            object.__setattr__(self, "_below", tuple(below))
        return iter((self, *self._below))


@dataclass(frozen=True, slots=True)
class Link:
    """One relation sign with its two sides. The links of a chain share their middle sides."""

    left: Node
    sign: str
    """A character of `SIGNS`."""
    right: Node
    span: Span
    """Of the sign itself: the `=` in `&=`, in `:=` and in `\\overset{why}{=}`."""
    tag: str | None = None
    """The `\\tag` of its row, or else of the next row of the formula that has one."""
    citations: tuple[str, ...] = ()
    """The numbers and labels that its row gives as its reason: `C.14` for `\\text{by (C.14)}`."""
    remark: str = ""
    """The words on its row."""
    label: str | None = None
    """The `\\label` of its row, or else of the next row that has one, or of the whole formula."""

    def walk(self) -> Iterator[Node]:
        """Every node of the left side, and then of the right."""
        return chain(self.left.walk(), self.right.walk())


@dataclass(frozen=True, slots=True)
class Chain:
    """`a = b ≤ c`, over any number of rows. Only a first link's left side can be EMPTY."""

    links: tuple[Link, ...]
    arrow: str = ""
    """`⇒`, `⇐` or `⇔`, if one leads to this chain from the chain before it."""
    lead: str = ""
    """The words in the formula between the chain before and this one: `for`, `where`, `∀`, `∵`."""
    aside: bool = False
    """Whether it follows another chain on the same row, and no arrow leads to it."""
