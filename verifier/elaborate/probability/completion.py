"""Says of each average what it is over, and turns events and derived variables into averages."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import compress

from verifier.document import conventions
from verifier.document.notation.names import Name, Slot, Use
from verifier.document.randomness import Values
from verifier.elaborate.context import Context
from verifier.elaborate.drafts import Draft, Pending, Unreadable, constant, difference, draft
from verifier.elaborate.probability import knowledge, mentions
from verifier.elaborate.probability.monotony import solved
from verifier.elaborate.probability.named import WRITTEN_OUT
from verifier.elaborate.probability.nodes import (
    Key,
    Mention,
    Written,
    bare,
    degree,
    family_of,
    index_in,
    indicator,
    is_symbol,
    is_variable,
    key_of,
    mentions_in,
    numeral,
    operands,
    parts,
    product,
    rewriter,
    symbols_in,
    variable,
)
from verifier.elaborate.probability.stated import Stated
from verifier.terms import Op


def live(root: Draft) -> list[Draft]:
    """The symbols that no average or sum within an expression has taken."""
    return list(_live(root).values())


def _live_in(nodes: Sequence[Draft], taken: Sequence[Draft] = ()) -> dict[Key, Draft]:
    keys = {key_of(each) for item in taken for each in item.args if is_symbol(each)}
    return {key: it for each in nodes for key, it in _live(each).items() if key not in keys}


@lru_cache(maxsize=1024)
def _live(node: Draft) -> dict[Key, Draft]:
    if is_symbol(node):
        is_fixed = node.data.integer or node.data.depth or node.data.made
        return {} if is_fixed else {key_of(node): node}
    if node.op == Pending.EXPECTATION:
        mention = Mention.of(node)
        valued = [each for each in mention.given if each.data is not Written.PLAIN]
        inside = _live_in(node.args[:1], (*mention.outcomes, *valued))
        return inside | _live_in((*mention.given, *mention.parameters))
    if node.op == Pending.OVER:
        return _live_in(node.args[1:2], node.args[0].args) | _live_in(node.args[2:])
    return _live_in(node.args[1:] if is_variable(node) else operands(node))


def _outside(*roots: Draft) -> set[Name]:
    found = parts(*roots, skip=lambda each: each.op in (Pending.EXPECTATION, Pending.DENSITY))
    return {family_of(each) for each in found if is_symbol(each)}


def _averaged(*roots: Draft) -> set[Name]:
    """The symbols that are the whole operand of a mean."""
    bodies = (bare(each.args[0]) for each in mentions_in(*roots) if each.op == Pending.EXPECTATION)
    return {family_of(each) for each in bodies if is_symbol(each)}


class Randomness:
    """Which of a link's symbols are random."""

    def __init__(self, context: Context, roots: Sequence[Draft]) -> None:
        self._context = context
        nodes = mentions_in(*roots)
        items = [item for each in nodes for item in Mention.of(each).outcomes]
        items += (i for n in nodes if n.op == Pending.EXPECTATION for i in Mention.of(n).given)
        events = [each for each in parts(*roots) if each.op == Pending.EVENT]
        subjects = [each.args[0] for each in (*items, *events) if each.op != Op.IF and each.args]
        subjects += (bare(each.args[0]) for each in nodes if each.op == Pending.EXPECTATION)
        self._shown = {family_of(each) for each in subjects if is_symbol(each)}
        self._bare = {key_of(each) for each in subjects if is_symbol(each)}
        self._families = {family_of(each) for each in symbols_in(*roots) if each.args}
        self._outside = _outside(*roots)
        first, *later = roots[0].args or roots
        self._means = _averaged(*roots)
        self._kept = _averaged(*later) | (_averaged(first) & _outside(first))
        """The symbols whose own mean the step keeps, or sets beside them."""
        valued = (i for n in nodes for i in Mention.of(n).variables if i.data is not Written.PLAIN)
        self._has_capitals = False
        self._points = {
            family_of(each.args[1])
            for each in valued
            if is_symbol(each.args[1]) and each.args[1].data != each.args[0].data
        }
        capitals = [each for each in symbols_in(*nodes) if each.data.name.letter.isupper()]
        self._has_capitals = any(
            self.is_random(each) and not each.data.name.bold for each in capitals
        )

    def is_certain(self, node: Draft) -> bool:
        name = family_of(node)
        if name in self._points or node.data.integer or node.data.depth:
            return False
        own = node.data.name
        if name in self._families and not index_in(node) and key_of(node) not in self._bare:
            return False
        if knowledge.is_fixed(self._context, own) and own not in self._context.work.usage.averaged:
            return False
        if name.base in self._context.work.usage.sizes and name not in self._shown:
            return False
        if any(knowledge.is_random(self._context, each) for each in {own, name}):
            return True
        return name in self._shown and not (name in self._outside and self._loses_its_mean(name))

    def _loses_its_mean(self, name: Name) -> bool:
        """`E[c] = c` needs no words. Of `⟨w⟩`, the brackets may have been lost by mistake."""
        if self._is_plain(name) or name not in self._means or not self._is_constant(name):
            return self._is_constant(name)
        if name not in self._kept:
            self.suppose_constant(name)
        return name not in self._kept

    def _is_plain(self, name: Name) -> bool:
        is_usual = name.letter in conventions.COEFFICIENTS or name.letter.isupper()
        return is_usual or knowledge.is_called_fixed(self._context, name)

    def suppose_constant(self, name: Name) -> None:
        if not self._is_plain(name):
            self._context.work.needs[f"${name}$ is a constant"] = None

    def _is_constant(self, name: Name) -> bool:
        """As in `E[c] = c`. So is a matrix that is declared without a law."""
        shapes = self._context.work.declared.shapes
        shape = shapes.get(Slot(name)) or shapes.get(Slot(name.twin))
        is_a_matrix = shape is not None and not (shape.is_scalar or shape.is_column)
        return is_a_matrix or name.letter in conventions.FIXED_LETTERS

    def is_random(self, node: Draft) -> bool:
        if node.data.made or self.is_certain(node):
            return not node.data.made
        name, work = family_of(node), self._context.work
        if name in self._families and not index_in(node):
            return False
        is_known = name in self._points | self._outside or name.base in work.usage.sizes
        if is_known or node.data.integer or knowledge.is_fixed(self._context, node.data.name):
            return False
        is_marked = name.base != name.letter and name.base[1] not in conventions.DECORATIONS
        is_plain = name.letter.islower() and name.letter not in conventions.NOISE and not is_marked
        is_point = is_plain and self._has_capitals
        return not is_point and (is_marked or not self._is_constant(name))

    def among(self, symbols: Sequence[Draft]) -> list[Draft]:
        """Nobody averages a constant, unless it stands outside the average too."""
        found, usage = self._averaged(symbols), self._context.work.usage
        for name in (family_of(each) for each in symbols if each not in found):
            is_a_point = self._has_capitals and name.letter.swapcase() in usage.letters
            if usage.is_distributed(name) and not (is_a_point or name in self._points):
                self.suppose_constant(name)
        return found

    def _averaged(self, symbols: Sequence[Draft]) -> list[Draft]:
        found = [each for each in symbols if self.is_random(each)]
        if found or any(map(self.is_certain, symbols)):
            return found
        others = (each for each in symbols if family_of(each) not in self._outside | self._points)
        free = [each for each in others if not knowledge.is_fixed(self._context, each.data.name)]
        return [] if self._shown else free


def _both_roots(subject: Draft, value: Draft) -> tuple[Draft, ...]:
    """What is squared, or stands in bars, and the two things that it may be."""
    node = bare(subject)
    if node.op == Op.POW and numeral(node.args[1]) == 2:
        value = draft(Op.POW, value, constant(Fraction(1, 2)))
    elif node.op not in (Op.ABS, Pending.BARS):
        return ()
    return node.args[0], value, draft(Op.NEG, value)


class Completion:
    def __init__(self, context: Context, stated: Stated, randomness: Randomness) -> None:
        self._context, self._stated, self._randomness = context, stated, randomness

    def completer(self) -> Callable[[Draft], Draft]:
        return rewriter(after=self._completed)

    def _completed(self, node: Draft) -> Draft:
        if node.op == Pending.DENSITY:
            return self.density(Mention.of(node))
        if node.op != Pending.EXPECTATION:
            return node
        mention = Mention.of(node)
        given, events = self._split(mention.given)
        mention = mention._replace(given=given)
        mean = self._mean(mention, product(node.args[0], *events), node.data)
        return draft(Op.DIV, mean, self._mean(mention, product(*events))) if events else mean

    def _split(self, items: Sequence[Draft]) -> tuple[tuple[Draft, ...], list[Draft]]:
        """Variables at points, and the indicators of the rest."""
        points, events = [], []
        for item in items:
            if not is_variable(item):
                events.append(item)
            elif is_symbol(item.args[0]) and not self._moves(item):
                points.append(item)
            else:
                events.append(indicator(draft(Op.EQUAL, *item.args)))
        return tuple(points), events

    def _moves(self, item: Draft) -> bool:
        """`X = z − Y`, in a probability."""
        symbols = symbols_in(item.args[1]) if item.data is Written.MASS else []
        return any(
            each.data.name.letter.isupper() and self._randomness.is_random(each) for each in symbols
        )

    def density(self, mention: Mention) -> Draft:
        derived = [
            each for each in mention.outcomes if is_variable(each) and not is_symbol(each.args[0])
        ]
        if len(mention.outcomes) == len(derived) == 1 and (value := self._derived(mention)):
            return value
        (outcomes, events), (given, conditions) = map(self._split, mention[2:])
        plain = mention._replace(outcomes=outcomes, given=given)
        if not events and not conditions:
            return plain.density()
        pinned = mention._replace(outcomes=(), given=outcomes + given)
        both = self._mean(pinned, product(*events, *conditions))
        value = product(plain.density() if outcomes else None, both)
        if not conditions:
            return value
        return draft(Op.DIV, value, self._mean(plain._replace(outcomes=()), product(*conditions)))

    def _derived(self, mention: Mention) -> Draft | None:
        """The density of a function of random variables."""
        (item,) = mention.outcomes
        subject, point = item.args
        blank = mention._replace(outcomes=())
        given = {
            key_of(each.args[0])
            for each in mention.given
            if is_variable(each) and is_symbol(each.args[0])
        }
        moving = [each for each in live(subject) if key_of(each) not in given]
        sources = self._randomness.among(moving) or moving[:1]
        laws = [next((c.law for c in self._stated.conditionals(s) if c.law), None) for s in sources]
        kinds = [knowledge.values_of(self._context, each.data.name) for each in sources]
        is_discrete = any(law and law.is_discrete for law in laws) or Values.DISCRETE in kinds
        if is_discrete or (item.data is Written.MASS and not all(laws)) or not sources:
            return None
        keys = {key_of(each) for each in sources}
        is_affine = degree(subject, lambda each: key_of(each) in keys) == 1
        if is_affine and all(law and law.is_gaussian for law in laws):
            mean = self._mean(blank, subject)
            gap = difference(subject, mean)
            spread = self._mean(blank, draft(Op.MUL, gap, draft(Pending.FLIP, gap)))
            return draft(Op.NORMAL, point, mean, spread)
        source, law = sources[0], laws[0]
        ends = law.support(self._context, source) if law else []
        _, target = self._context.fresh(Name(conventions.ANY_POINT, label="→"))
        is_positive = bool(ends) and numeral(ends[0]) == 0
        is_positive |= knowledge.is_positive(self._context, source.data.name)
        at = rewriter(lambda each: point if each is target else None)
        branches = [solved(subject, source.data, target, is_positive=is_positive)]
        needs = []
        if branches == [None] and not ends and (roots := _both_roots(subject, target)):
            branches = [solved(roots[0], source.data, x, is_positive=False) for x in roots[1:]]
            needs.append(draft(Op.LESS, constant(0), target))
        terms = []
        for found in branches:
            if found is None or sources[1:]:
                raise Unreadable(
                    "the density of this function of random variables cannot be worked out"
                )
            needs += found.needs
            slope = draft(Op.AT, target, draft(Op.DERIVATIVE, found.value, target), point)
            moved = mention._replace(outcomes=(variable(source, at(found.value), Written.VALUED),))
            terms.append(product(self.density(moved), draft(Op.ABS, slope)))
        self._context.work.conditions += (
            at(each) for each in needs if not any(u.depth for u in at(each).free)
        )
        return draft(Op.ADD, *terms) if terms[1:] else terms[0]

    def _mean(self, mention: Mention, body: Draft, kind: Op | None = None) -> Draft:
        given = {key_of(each.args[0]) for each in mention.given}
        symbols = [each for each in live(body) if key_of(each) not in given]
        keys = {key_of(each) for each in symbols}
        is_named = mention.name is not None or mention.parameters or kind
        said = [key_of(it) for each in mention.outcomes for it in each.args if is_symbol(it)]
        is_idle = keys.isdisjoint(said) or self._is_parameter(mention, symbols)
        if not mention.outcomes or (
            is_idle and not is_named and self._may_be_idle(mention, symbols)
        ):
            mention = self._with_outcomes(mention, symbols)
        if not mention.outcomes:
            # In `E[P(A | Y = y)]`, only y is left to be averaged over.
            items = (item for each in mentions_in(body) for item in Mention.of(each).given)
            valued = (each for each in items if each.data in (Written.VALUED, Written.MASS))
            points = (each for each in valued if is_symbol(each.args[1]))
            own = {key: each for each in points if (key := key_of(each.args[1])) in keys}
            mention = mention._replace(outcomes=tuple(own.values()))
        if not mention.outcomes and given and given.isdisjoint(map(key_of, live(body))):
            # Whoever writes a condition that the operand lacks takes something in it for random.
            for each in symbols:
                self._randomness.suppose_constant(family_of(each))
        return mention.mean(body, kind) if mention.outcomes else body

    def _may_be_idle(self, mention: Mention, symbols: Sequence[Draft]) -> bool:
        """Whether a subscript such as `D` or `θ` only says where the randomness comes from."""
        below = {family_of(each.args[0]) for each in mention.outcomes}
        others = {each.data.name.base for each in symbols} - {each.base for each in below}
        return (
            not any(
                node.text in others
                for use in self._context.work.calls
                if use.name.base in conventions.MOMENTS
                for each in use.subscripts
                for node in each.walk()
            )
            and not mention.given
        )

    def _is_parameter(self, mention: Mention, symbols: Sequence[Draft]) -> bool:
        """`E_θ[(θ̂ − θ)²]`."""
        below = {
            each.args[0].data.name.base for each in mention.outcomes if is_symbol(each.args[0])
        }
        names = (each.data.name for each in symbols)
        return any(
            each.letter in below and each.base[1:2] in conventions.OPTIMUM_MARKS for each in names
        )

    def _with_outcomes(self, mention: Mention, symbols: Sequence[Draft]) -> Mention:
        name = mention.name
        if name and name.label == WRITTEN_OUT:
            taken = {key_of(each) for each in symbols_in(*mention.parameters)}
            free = [each for each in symbols if key_of(each) not in taken]
            return mention._replace(
                outcomes=tuple(map(variable, (self._randomness.among(free) or free)[:1]))
            )
        known = list(self._mentions(mention)) if name else []
        heads = {
            family_of(i.args[0])
            for each in known
            for i in each.outcomes
            if i.args and is_symbol(i.args[0])
        }
        chosen = (
            [each for each in symbols if family_of(each) in heads]
            if known
            else self._randomness.among(symbols)
        )
        exact = {
            key_of(i.args[0])
            for each in known
            for i in each.outcomes
            if is_variable(i) and is_symbol(i.args[0])
        }
        if name and name.label:
            is_own = (key_of(it) in exact or key_of(it).name.label == name.label for it in chosen)
            chosen = list(compress(chosen, is_own)) or chosen
        own = {key_of(i.args[0]) for each in known[:1] for i in each.outcomes if is_variable(i)}
        conditions = [
            item
            for each in known[:1]
            for item in each.given
            if is_variable(item) and is_symbol(item.args[0]) and key_of(item.args[0]) not in own
        ]
        conditions = [each for each in conditions if family_of(each.args[0]) not in heads]
        given = mention.given or tuple(conditions)
        return mention._replace(outcomes=tuple(map(variable, chosen)), given=given)

    def _mentions(self, mention: Mention) -> Iterator[Mention]:
        """The places at which a distribution is written with its variables."""
        assert mention.name is not None
        label = "".join(str(each.data.name) for each in mention.parameters if is_symbol(each))
        for name in dict.fromkeys(
            (mention.name._replace(label=label or mention.name.label), mention.name)
        ):
            for group in knowledge.arguments_of(self._context, Use(name)):
                with suppress(Unreadable):
                    yield mentions.mention_of(self._context, Use(name, (), group))
