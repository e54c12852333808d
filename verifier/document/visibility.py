"""The facts that hold at a place. A nearer fact hides those that it contradicts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from verifier.document.facts import (
    FREEING,
    KINDS,
    Behaviour,
    Dependence,
    Fact,
    How,
    Property,
    Quality,
    Range,
    Relation,
    Remark,
    Sort,
    Tendency,
    Unexplained,
    are_exclusive,
)
from verifier.document.notation.definitions import Definition, signature
from verifier.document.notation.forms import ORDERING, is_bound, is_literal, value_of
from verifier.document.notation.laws import Law
from verifier.document.notation.names import Name, Slot, light, whole_name
from verifier.document.randomness import (
    Distribution,
    Exclusive,
    Independence,
    Members,
    Parameter,
    SampleMoment,
    Special,
    Takes,
)
from verifier.reading.syntax import Link

B = TypeVar("B")
NO_SUBJECT = ""
"""The letter under which a fact about no symbol is kept."""
_KEPT = 8
"""How many facts of one kind about one letter stay in sight, so that time is linear in length."""


class Facts:
    """What is in scope at one link."""

    def __init__(self, live: Mapping[str, tuple[Fact[Any], ...]]) -> None:
        self._live = live
        self._definitions: dict[Slot, list[Fact[Definition]]] = {}
        self._visible: dict[str, tuple[Fact[Any], ...]] = {}
        self._found: dict[tuple[type, tuple[str, ...] | None], list[Fact[Any]]] = {}
        self._qualities: dict[Name, list[Fact[Property]]] = {}

    def about(self, letter: str) -> tuple[Fact[Any], ...]:
        """Those that are cited, and then the nearest first."""
        if letter not in self._visible:
            kept: list[Fact[Any]] = []
            for fact in sorted(self._live.get(letter, ()), key=_precedence, reverse=True):
                if not any(hides(nearer, fact) for nearer in kept):
                    kept.append(fact)
            self._visible[letter] = tuple(kept)
        return self._visible[letter]

    def of(self, kind: type[B], letters: Iterable[str] | None = None) -> list[Fact[B]]:
        """Those of one kind, about some letters or about any."""
        key = kind, None if letters is None else tuple(letters)
        if key not in self._found:
            self._found[key] = self._search(*key)
        return self._found[key].copy()

    def _search(self, kind: type, letters: Iterable[str] | None) -> list[Fact[Any]]:
        if letters is None:
            letters = (
                letter
                for letter, facts in self._live.items()
                if any(type(fact.body) is kind for fact in facts)
            )
        found = {f: None for each in letters for f in self.about(each) if type(f.body) is kind}
        whole = (f for f in found if all(f in self.about(each) for each in f.about))
        return sorted(whole, key=_precedence, reverse=True)

    def select(self, kind: type[B], test: Callable[[Fact[B]], bool]) -> list[Fact[B]]:
        """Those of one kind that pass a test, which must look at nothing but its fact.

        An edit to one of the others then leaves a cached verdict standing.
        """
        return list(filter(test, self.of(kind)))

    def definitions(self, slot: Slot) -> list[Fact[Definition]]:
        """One that is cited, then the name's definition, and then what is claimed of it."""
        if slot not in self._definitions:
            facts = (each for each in self.about(slot.name.base) if type(each.body) is Definition)
            self._definitions[slot] = sorted(
                (each for each in facts if each.body.slot == slot),
                key=lambda each: (each.origin.how is not How.CITED, bool(each.rests_on)),
            )
        return self._definitions[slot]

    def qualities(self, name: Name) -> list[Fact[Property]]:
        if name not in self._qualities:
            facts = (fact for fact in self.about(name.base) if type(fact.body) is Property)
            self._qualities[name] = [fact for fact in facts if _describes(fact.body, name)]
        return self._qualities[name]

    def has(self, name: Name, *qualities: Quality) -> bool:
        return any(f.body.quality in qualities and not f.denied for f in self.qualities(name))


NOTHING = Facts({})


def is_underived(fact: Fact[Any]) -> bool:
    return not fact.rests_on


def in_scope(facts: Iterable[Fact[Any]], places: Iterable[int]) -> Iterator[Facts]:
    """The facts at each of some places, which ascend."""
    waiting = sorted(facts, key=lambda fact: fact.scope.start, reverse=True)
    live: dict[str, tuple[Fact[Any], ...]] = {}
    ending: dict[int, set[str]] = {}
    current, done = NOTHING, 0
    for place in places:
        changed = {letter for end in range(done, place + 1) for letter in ending.pop(end, ())}
        done = place + 1
        while waiting and waiting[-1].scope.start <= place:
            fact = waiting.pop()
            for letter in fact.about or (NO_SUBJECT,) if fact.scope.end > place else ():
                live[letter] = _with(live.get(letter, ()), fact)
                ending.setdefault(fact.scope.end, set()).add(letter)
                changed.add(letter)
        for letter in changed:
            live[letter] = tuple(fact for fact in live[letter] if fact.scope.end > place)
        current = Facts(dict(live)) if changed else current
        yield current


def _with(facts: Sequence[Fact[Any]], new: Fact[Any]) -> tuple[Fact[Any], ...]:
    """Drop what the new fact hides for good, and the oldest of a kind that has too many."""

    def outlives(fact: Fact[Any]) -> bool:
        is_hidden = _precedence(new) > _precedence(fact) and hides(new, fact)
        return not is_hidden or fact.scope.end > new.scope.end

    counts: Counter[tuple[type, bool]] = Counter()
    kept = []
    for fact in (new, *filter(outlives, reversed(facts))):
        kind = type(fact.body), bool(fact.rests_on)
        counts[kind] += 1
        is_lasting = type(fact.body) in (Definition, Sort) and not fact.rests_on
        kept += [fact] if counts[kind] <= _KEPT or is_lasting else []
    return tuple(reversed(kept))


def _precedence(fact: Fact[Any]) -> tuple[bool, bool, int, int]:
    origin = fact.origin
    return origin.how is How.CITED, origin.how is not How.CONVENTION, origin.place, origin.offset


def _describes(body: Property, name: Name) -> bool:
    names = (each for use in body.subjects for each in (use.name, use.labelled().name))
    return any(each in (name, name.twin) for each in names)


def _subject(body: object) -> object:
    """What two facts of a kind share if the later takes the place of the earlier."""
    match body:
        case Definition():
            return signature(body)
        case Sort(slot):
            return slot
        case Law(use, _, given):
            return use.slot, tuple(map(light, given))
        case Range(letter):
            return letter
        case Property(quality, subjects):
            return quality, subjects
        case Relation(link):
            return light(link.left), link.sign, light(link.right) if link.sign == "≠" else None
        case Dependence():
            return body
        case Behaviour(name, trait, _, is_of_members):
            return name, trait, is_of_members
        case Tendency(variable):
            return light(variable)
        case Independence(groups, given):
            return tuple(tuple(map(light, each)) for each in (*groups, given))
        case (
            Takes(name) | Members(name) | Distribution(name) | Parameter(name) | SampleMoment(name)
        ):
            return name
        case Remark() | Exclusive() | Special() | Unexplained():
            return body
    return type(body)


@lru_cache(maxsize=8192)
def hides(new: Fact[Any], old: Fact[Any]) -> bool:
    ours, theirs = new.body, old.body
    if type(ours) is Property and ours.quality in FREEING and not new.denied:
        if _frees(new, old):
            return True
    if type(ours) is type(theirs) and _subject(ours) == _subject(theirs):
        is_cited = new.origin.how is How.CITED and old.origin.how is not How.CITED
        if type(ours) is Definition:
            return is_cited or not new.rests_on
        if type(ours) is Sort:
            return ours.rank is not theirs.rank or bool(ours.shape) or not theirs.shape
        is_same = type(ours) is Relation and light(ours.link.right) == light(theirs.link.right)
        return is_cited or is_same or type(ours) is not Relation or not new.rests_on
    if new.origin.sentence == old.origin.sentence and new.origin.place <= old.origin.place:
        return False
    if type(ours) is type(theirs) is Property and ours.subjects == theirs.subjects:
        is_apart = new.origin.sentence != old.origin.sentence and not (new.denied or old.denied)
        if is_apart and are_exclusive(ours.quality, theirs.quality):
            return True
    if type(ours) is Definition and type(theirs) is Relation and new.origin.how is How.CITED:
        return ours.link is not None and light(ours.link.left) == light(theirs.link.left)
    if type(ours) is Definition and type(theirs) is Relation and theirs.link.sign == "≠":
        sides = theirs.link.left, theirs.link.right
        if ours.link and (ours.link.left, ours.link.right) == sides:
            return True
    if type(ours) is Relation and type(theirs) is Relation and not (new.rests_on or old.rests_on):
        if _are_opposite(ours.link, theirs.link):
            return True
    return _conflict(_interval(new), _interval(old))


def _are_opposite(one: Link, other: Link) -> bool:
    """`x > b`, after `x ≤ b`: another case has begun."""
    if one.sign not in ORDERING or other.sign not in ORDERING or {one.sign, other.sign} <= {*"≤≥"}:
        return False
    ours, theirs = (
        [light(x.left), light(x.right)][:: 1 if x.sign in "<≤" else -1] for x in (one, other)
    )
    return ours == theirs[::-1]


def _frees(new: Fact[Property], old: Fact[Any]) -> bool:
    """Whether "A is arbitrary", "for any A" or "let A be" undoes something said before."""
    name, body = new.body.subjects[0].labelled().name, old.body
    if old.origin.sentence >= new.origin.sentence and old.origin.how is not How.CONVENTION:
        return False
    if new.body.quality is Quality.RENEWED:
        is_stated = old.origin.how is How.STATED
        is_a_quality = (
            type(body) is Property and body.quality not in KINDS and _describes(body, name)
        )
        return is_stated and (is_a_quality or (type(body) is Relation and len(old.about) == 1))
    if type(body) is Definition:
        is_value = is_literal(body.body)
        is_freed = new.body.quality is not Quality.QUANTIFIED or is_value
        is_stale = old.origin.section != new.origin.section or new.body.quality is not Quality.NEW
        return body.use.labelled().name in (name, name.twin) and is_freed and (is_value or is_stale)
    if new.body.quality is Quality.QUANTIFIED:
        return False
    if new.body.quality is Quality.NEW and old.origin.section == new.origin.section:
        return type(body) is Property and body.quality is Quality.ARBITRARY
    if type(body) is Property:
        return _describes(body, name)
    if type(body) is Remark or type(body) is Behaviour:
        return body.name == name
    is_sorted = type(body) is Sort and new.body.quality is Quality.NEW
    return (type(body) is Relation and len(old.about) == 1) or (
        is_sorted and body.slot.name == name
    )


Interval = tuple[Name, float, float]
_SIGNS = {
    Quality.POSITIVE: (1e-9, 1e99),
    Quality.NONNEGATIVE: (0.0, 1e99),
    Quality.NEGATIVE: (-1e99, -1e-9),
    Quality.PROBABILITY: (1e-9, 1 - 1e-9),
}


@lru_cache(maxsize=2048)
def _interval(fact: Fact[Any]) -> Interval | None:
    """Where a value, a bound against a numeral, or a sign puts a name."""
    body = fact.body
    if type(body) is Property and body.quality in _SIGNS and not fact.denied:
        return body.subjects[0].labelled().name, *_SIGNS[body.quality]
    is_name = type(body) is Definition and not body.use.arguments
    if is_name and (value := value_of(body.body)) is not None:
        return body.use.labelled().name, float(value), float(value)
    return _bounded(body.link) if type(body) is Relation and is_bound(body.link) else None


def _bounded(link: Link) -> Interval | None:
    for side, other, below in ((link.left, link.right, "<≤"), (link.right, link.left, ">≥")):
        name, value = whole_name(side), value_of(other)
        if name and value is not None and link.sign in ORDERING:
            gap = 1e-9 * (link.sign in "<>")
            end = float(value)
            return (name, -1e99, end - gap) if link.sign in below else (name, end + gap, 1e99)
    return None


def _conflict(one: Interval | None, other: Interval | None) -> bool:
    if one is None or other is None or one[0] != other[0]:
        return False
    is_value = one[1] == one[2] or other[1] == other[2]
    return is_value or one[1] >= other[2] or one[2] <= other[1]
