"""One link, with all that its role may depend on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from verifier.document import conventions
from verifier.document.facts import Fact
from verifier.document.memory import Equation, Memory
from verifier.document.notation.defining import (
    covers,
)
from verifier.document.notation.definitions import (
    Definition,
)
from verifier.document.notation.forms import is_bound
from verifier.document.notation.names import (
    Name,
    Slot,
    names_in,
)
from verifier.document.prose.presentation import Presentation
from verifier.document.prose.sentences import Mention, Sentence
from verifier.document.prose.vocabulary import Cue
from verifier.document.scopes import enclosing
from verifier.document.symbols import Symbols
from verifier.document.usage import Usage
from verifier.reading.document import BlockKind
from verifier.reading.syntax import Chain, Link, Node

ASIDE = (Cue.WHERE, Cue.WITH, Cue.BECAUSE, Cue.SATISFIES, Cue.CONSIDER)


ASSUMING = (Cue.SUPPOSE, Cue.IF, Cue.LET, Cue.SUBSTITUTE)


DEFINING = (Cue.LET, Cue.CONSIDER, Cue.DEFINE, Cue.WHERE, Cue.WITH, Cue.SUPPOSE, Cue.IF)


@dataclass(frozen=True)
class Occurrence:
    link: Link
    chain: Chain
    subject: Node
    """The first side of its chain, which may stand in an earlier display."""
    mention: Mention
    sentence: Sentence
    shown: Presentation
    following: tuple[Mention, Presentation, Sentence] | None
    """The next chain that is no side condition."""
    cited: Sequence[Fact[Any]]
    memory: Memory
    usage: Usage
    own: Symbols
    book: Symbols
    book_conditions: Sequence[tuple[Link, Link]]
    """The results that the book derives from a condition, and which hold only there."""
    goals: Sequence[Link] | None
    """The exercise's, if the document is a solution."""
    section: int
    continues: bool
    """Whether its display opens with the sign, and so goes on from the one before."""

    @property
    def opens(self) -> bool:
        return self.link is self.chain.links[0] and not self.continues

    @property
    def is_display(self) -> bool:
        return self.mention.formula.display

    @property
    def governor(self) -> str:
        return self.shown.governor.text if self.shown.governor else ""

    @property
    def conclusion(self) -> str:
        return self.chain.arrow or (self.shown.conclusion.text if self.shown.conclusion else "")

    @property
    def is_concluded(self) -> bool:
        """Whether the text presents it as derived."""
        is_set = self.shown.cue in (*DEFINING, Cue.NAME, Cue.SUBSTITUTE) or self.shown.trails
        is_stated = self.is_in(BlockKind.THEOREM) and self.shown.conclusion is not None
        is_derived = (
            self.shown.is_concluded or is_stated or self.sentence.says(Cue.SOLVE, Cue.VANISHES)
        )
        return bool(self.chain.arrow) or (is_derived and not is_set)

    @property
    def is_plainly_concluded(self) -> bool:
        """Whether an arrow or a word such as "gives" leads to it with no sentence's end between."""
        word, formula = self.shown.conclusion, self.mention.formula
        between = formula.source.text[word.offset : formula.span.start] if word else "."
        return bool(self.chain.arrow) or "." not in between or self.sentence.tokens[0] is word

    def is_index(self, text: str) -> bool:
        is_usual = self.usage.is_index(text) and text not in self.usage.steps.letters
        return text in self.own.ranges or text in self.book.ranges or is_usual

    def is_in(self, kind: BlockKind) -> bool:
        return any(each.kind is kind for each in enclosing(self.sentence.block))

    def word(self, *cues: Cue) -> str:
        return next((each.text for each in self.sentence.words if each.meaning in cues), "")

    def is_known(self, name: Name) -> bool:
        """Whether a name is defined, so that it may stand for other letters."""
        slots = (Slot(each, count) for each in (name, name.twin) for count in range(3))
        declared = self.own.definitions.keys() | self.book.definitions.keys()
        return any(slot in declared or any(self.memory.meanings(slot)) for slot in slots)

    def has_a_value(self, name: Name) -> bool:
        is_constant = name.base in (*conventions.CONSTANTS, conventions.EULER) and not name.bold
        return name.base == conventions.IDENTITY or is_constant or self.memory.has_value(name)

    @cached_property
    def is_closed(self) -> bool:
        """Whether it is a display whose every letter is declared."""
        sides = (self.link.left, self.link.right)
        is_declared = bool(self.own.shapes or self.own.sizes) and all(map(self.own.explains, sides))
        return self.is_display and is_declared and not self.chain.aside

    @property
    def is_labelled(self) -> bool:
        """Whether its sentence is no more than a heading and the formula, as in "Ridge: …"."""
        before = self.sentence.tokens[: self.sentence.tokens.index(self.mention)]
        meanings = [each.meaning for each in before]
        return meanings in ([Cue.UNKNOWN, Cue.COLON], [Cue.UNKNOWN, Cue.UNKNOWN, Cue.COLON])

    @property
    def has_a_proviso(self) -> bool:
        """Whether its sentence bounds one of its letters, as "for x < 0" does."""
        links = (link for each in self.sentence.mentions if each.chain for link in each.chain.links)
        own = set(names_in(self.link.left))
        bounds = (x for x in links if x is not self.link and (is_bound(x) or x.sign == "∈"))
        return any(own & {*names_in(each.left, each.right)} for each in bounds)

    @property
    def leads_on(self) -> bool:
        """Whether an arrow leads from it."""
        after = self.following[0] if self.following else None
        if after is None or after.chain is None or self.chain.arrow:
            return False
        is_next = after.formula is self.mention.formula or after.chain is after.formula.chains[0]
        return is_next and after.chain.arrow in ("⇒", "⇔")

    def is_a_variable(self, definition: Definition) -> bool:
        """Whether the letter is free elsewhere, so that its formula is a substitution."""
        use = definition.use
        if use.arguments or use.subscripts or use.name.label or use.name.base[1:]:
            return False
        is_varied = use.name in self.usage.varied and use.name.letter.islower()
        is_free = self.memory.is_in_use(use.name) and not any(self.memory.meanings(use.slot))
        return is_varied or (is_free and self.link.sign != "≔" and self.shown.cue is not Cue.DEFINE)

    def is_a_function(self, definition: Definition) -> bool:
        """Whether the text has its own function of that name, as `E(w)` beside the mean `E[X]`."""
        slot = definition.slot
        known = [*self.own.definitions.get(slot, ()), *self.book.definitions.get(slot, ())]
        known += (each.definition for each in self.memory.meanings(slot))
        own = (each for each in known if not each.use.name.base.endswith("′"))
        return any(each.parameters and covers(each, definition) for each in own)

    def is_declared(self, definition: Definition) -> bool:
        return self.own.gives_a_meaning_to(definition)

    def is_next_to(self, equation: Equation, *, adjacent: bool = False) -> bool:
        if adjacent and equation.sentence.block is not self.sentence.block:
            return False
        is_last = equation.fact is self.memory.previous
        return is_last and equation.sentence.number + 1 >= self.sentence.number

    @property
    def is_next_row(self) -> bool:
        equations = self.memory.equations
        return bool(equations) and equations[-1].mention.formula is self.mention.formula
