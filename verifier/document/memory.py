"""What the text has said so far, as far as the role of its next link depends on it."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from verifier.document.chance_roles import Distributed
from verifier.document.facts import EVERYWHERE, Fact, Property, Quality, Relation, Sort
from verifier.document.notation.defining import covers
from verifier.document.notation.definitions import Definition, signature
from verifier.document.notation.names import Name, Slot, use_of, uses_in
from verifier.document.prose.lexicon import Word
from verifier.document.prose.sentences import Mention, Sentence
from verifier.document.prose.vocabulary import Cue
from verifier.document.visibility import hides
from verifier.reading.document import BlockKind
from verifier.reading.syntax import Node

if TYPE_CHECKING:
    from verifier.document.problems import Problem

_EQUATIONS = 8
"""How many of a section's latest equations an answer may solve."""
_LATER = 2
"""How many displays after its first use a name may be explained, counting that of the use."""


class _FirstUse(NamedTuple):
    start: int
    """Of its sentence."""
    displays: int
    """How many there were before it."""


class Meaning(NamedTuple):
    definition: Definition
    sentence: Sentence
    section: int
    end: int
    displays: int
    """How many there were before it."""


class Equation(NamedTuple):
    fact: Fact[Relation]
    mention: Mention
    sentence: Sentence
    is_condition: bool
    """Whether it is presented as holding at particular values only."""
    conclusion: Word | None = None
    is_derived: bool = False
    """Whether it is presented as following from another."""


def whole_names(*nodes: Node) -> set[Name]:
    """Each name that is mentioned, both with its subscripts and without."""
    uses = (use for node in nodes for use in map(use_of, node.walk()) if use)
    return {name._replace(bold=False) for use in uses for name in (use.name, use.labelled().name)}


class Memory:
    def __init__(self) -> None:
        self.equations: deque[Equation] = deque(maxlen=_EQUATIONS)
        self.previous: Fact[Relation] | None = None
        """The latest chain, from which an arrow would lead."""
        self.previous_result: Node | None = None
        """The last side of the latest display."""
        self.slope: Fact[Relation] | None = None
        """The section's latest chain that works out a derivative."""
        self.problem: Problem | None = None
        """The section's latest objective."""
        self.displays = 0
        self.turn = -1
        """The number of the latest sentence that turns to something else, as "another" does."""
        self.provisos_end = 0
        """Where the latest passing value ends. What is derived under it holds no further."""
        self.numbered: dict[str, list[Fact[Any]]] = defaultdict(list)
        """The facts that each label and number stands for."""
        self.distributed = Distributed()
        self._meanings: dict[Slot, dict[object, Meaning]] = defaultdict(dict)
        self._mentioned: dict[Name, _FirstUse] = {}
        self._described: set[Name] = set()
        self._left_open: dict[Name, int] = {}
        self._values: dict[Name, int] = {}
        self._first_uses: dict[str, _FirstUse] = {}
        self._section, self._place = -1, 0

    def enter(self, section: int, sentence: Sentence) -> None:
        self._place = sentence.start
        self.turn = sentence.number if sentence.says(Cue.ANEW) else self.turn
        if section != self._section:
            self._section, self.slope, self.problem = section, None, None
            self._first_uses.clear()
            self.equations.clear()

    def mention(self, nodes: Iterable[Node], sentence: Sentence) -> None:
        use = _FirstUse(sentence.start, self.displays)
        for name in whole_names(*nodes):
            self._mentioned.setdefault(name, use)
            self._first_uses.setdefault(str(name), use)

    def note(self, fact: Fact[Any], sentence: Sentence, *, defines: bool = False) -> None:
        is_meaning = defines or fact.scope.end == EVERYWHERE.end
        self.distributed.note(fact)
        if isinstance(fact.body, Property) and fact.body.quality is Quality.RENEWED:
            kept = [each for each in self.equations if not hides(fact, each.fact)]
            self.equations = deque(kept, maxlen=_EQUATIONS)
        match fact.body:
            case Definition() as definition if is_meaning:
                is_statement = fact.rests_on and sentence.block.kind is BlockKind.THEOREM
                is_first = not fact.rests_on or self.meaning(definition) is None
                if is_first and not is_statement:
                    self._define(definition, sentence, fact.scope.end)
            case Definition() as definition if not fact.rests_on:
                self._values[definition.use.name._replace(bold=False)] = sentence.number
                if self.meaning(definition) is None:
                    self.provisos_end = max(self.provisos_end, fact.scope.end)
            case Property(Quality.NEW, (use,)):
                self._forget(use.name)
            case Property(quality, uses) if fact.denied != (quality is Quality.ARBITRARY):
                self._left_open |= dict.fromkeys((each.name for each in uses), fact.scope.end)
            case Sort(slot):
                self._described.add(slot.name)

    def has_value(self, name: Name) -> bool:
        return name._replace(bold=False) in self._values

    def is_left_open(self, name: Name) -> bool:
        """Whether the text says here that it lacks a quality, or has none in particular."""
        return self._left_open.get(name, 0) > self._place

    def is_described(self, name: Name) -> bool:
        return name in self._described

    def is_new_in(self, name: Name, sentence: Sentence) -> bool:
        first = self._mentioned.get(name._replace(bold=False))
        return first is None or first.start == sentence.start

    def is_mentioned(self, name: Name) -> bool:
        return name._replace(bold=False) in self._mentioned

    def first_use(self, name: Name, default: int) -> int:
        """Where this section first has a name, if the text has only just used it."""
        first = self._first_uses.get(str(name))
        is_recent = first is not None and self.displays - first.displays <= _LATER
        return min(first.start, default) if first and is_recent else default

    def is_in_use(self, name: Name) -> bool:
        """Whether a name has been a free symbol of formulas for some time."""
        first = self._mentioned.get(name._replace(bold=False))
        return first is not None and self.displays - first.displays > _LATER

    def _define(self, definition: Definition, sentence: Sentence, end: int) -> None:
        meaning = Meaning(definition, sentence, self._section, end, self.displays)
        self._meanings[definition.slot][signature(definition)] = meaning

    def _forget(self, name: Name) -> None:
        """Another section's meaning of a letter that is introduced anew."""
        own = self._meanings.get(Slot(name), {})
        for key in [key for key, each in own.items() if each.section != self._section]:
            del own[key]

    def meanings(self, slot: Slot) -> Iterator[Meaning]:
        for each in (slot, slot._replace(name=slot.name.twin)):
            yield from (m for m in self._meanings.get(each, {}).values() if m.end > self._place)

    def formulas_in(self, node: Node) -> Iterator[Node]:
        """What the plain letters of an expression stand for."""
        for use in uses_in(node):
            if not (use.subscripts or use.arguments):
                yield from (each.definition.body for each in self.meanings(use.slot))

    def meaning(self, definition: Definition) -> Meaning | None:
        """What the left side of a would-be definition stands for already."""
        own = [m for m in self._meanings.get(definition.slot, {}).values() if m.end > self._place]
        return next((each for each in reversed(own) if covers(each.definition, definition)), None)
