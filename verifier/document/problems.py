"""The objective that the text has set, and what its optimum must satisfy."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from verifier.document import answers, conventions
from verifier.document.answers import Premise
from verifier.document.facts import EVERYWHERE, Fact, Origin, Relation
from verifier.document.notation.definitions import is_density
from verifier.document.notation.forms import ZERO, has, index_range, is_unnamed_constant
from verifier.document.notation.laws import calls_in
from verifier.document.notation.names import (
    EMPTY,
    Name,
    Use,
    bases_in,
    call_of,
    names_in,
    spelling,
    squared_name,
    summed_letters,
    unbracketed,
    use_of,
)
from verifier.document.notation.objectives import OPTIMA, parted, with_whole_objectives
from verifier.document.prose.presentation import Presentation
from verifier.document.prose.sentences import Mention, Sentence, Token
from verifier.document.prose.vocabulary import Cue, direction_of
from verifier.reading.syntax import Kind, Link, Node

_NEAR = 4
"""How many sentences after an objective its optimum may come."""


@dataclass(frozen=True)
class Problem:
    objective: Node
    variables: tuple[Node, ...]
    """Empty if they are not listed."""
    constraints: tuple[Node, ...]
    sign: str
    """`min`, `max`, or empty if it is not said."""
    sentence: Sentence
    origin: Origin
    is_posed: bool = False
    """Whether it is presented as a problem, and not merely as a function."""

    def is_near(self, sentence: Sentence) -> bool:
        return sentence.number - self.sentence.number <= _NEAR

    def premise(self, link: Link) -> Premise:
        about = frozenset(bases_in(link.left, link.right))
        return Premise(Fact(Relation(link), about, EVERYWHERE, self.origin))

    def stationarity(self, link: Link, sentence: Sentence) -> list[Premise]:
        """That the derivative is zero, by the variable that a sentence names or else by each."""
        mentioned = [x for each in sentence.mentions for x in each.formula.expressions]
        named = [each for each in self.variables if each in mentioned]
        own = (
            each for each in self.variables if not bases_in(each).isdisjoint(bases_in(link.left))
        )
        objective = Node(Kind.GROUP, "()", (self.objective,))
        at = replace(link, span=self.objective.span)
        variables = () if self.constraints else named or [*own][::-1]
        return [self.premise(answers.stationary(objective, each, at)) for each in variables]

    def is_a_functional_of(self, function: Use) -> bool:
        """Whether it sums, integrates or averages a function, which it does not merely evaluate."""
        name, nodes = function.name, list(self.objective.walk())
        if self.variables and name.letter not in {x.letter for x in names_in(*self.variables)}:
            return False
        calls = [use for _, use in calls_in(self.objective)]
        is_total = any(x.kind is Kind.INTEGRAL or x.text == "sum" for x in nodes)
        is_total |= any(use.name.base in conventions.MOMENTS for use in calls)
        points = spelling(function.arguments).lower() if function.arguments else ""
        own = (each.arguments for each in calls if each.name == name and each.arguments)
        is_called = any(spelling(each).lower() == points for each in own)
        below = (each for use in calls for each in use.subscripts)
        return is_total and (is_called or (is_density(function) and name in names_in(*below)))

    def best_value(self, link: Link, sentence: Sentence) -> Node | None:
        """The optimum over the variables that a link no longer has."""
        left = bases_in(link.left, link.right)
        gone = [each for each in self.variables if left.isdisjoint(bases_in(each))]
        if not gone or link.right.text in OPTIMA:
            return None
        sign = "min" if sentence.says(Cue.DUAL) else _direction(sentence.tokens) or self.sign
        objective = Node(Kind.GROUP, "()", (self.objective,))
        return _over(sign, objective, gone, self.constraints) if sign else None


def _over(sign: str, body: Node, variables: Sequence[Node], constraints: Sequence[Node]) -> Node:
    items = (Node(Kind.LIST, args=tuple(variables)), *constraints)
    marks = ":" + "," * (len(constraints) - 1)
    below = Node(Kind.GROUP, f"({marks})", items) if constraints else items[0]
    return Node(Kind.BIG, sign, (body, below, EMPTY))


def _direction(tokens: Sequence[Token]) -> str:
    words = (each for each in tokens if not isinstance(each, Mention))
    found = (direction_of(each.text) for each in words if each.meaning is Cue.OPTIMISE)
    return next(filter(None, found), "")


def updated(
    old: Problem | None, at: Mention, shown: Presentation | None, sentence: Sentence, origin: Origin
) -> Problem | None:
    """The latest problem, once a formula has been read."""
    position = sentence.tokens.index(at)
    old = old if old and old.is_near(sentence) else None
    sign = _direction(sentence.tokens) or (old.sign if old else "")
    sides = [*([at.chain.links[0].right] if at.chain else []), *at.formula.expressions[-1:]]
    for side in (with_whole_objectives(x) if x.kind is Kind.SUM else x for x in sides):
        if side.kind is Kind.BIG and side.text in OPTIMA:
            variables, constraints = map(tuple, parted(side.args[1]))
            sign = "min" if side.text in ("min", "inf", "argmin") else "max"
            return Problem(side.args[0], variables, constraints, sign, sentence, origin, True)
    if at.chain is None:
        leading = sentence.tokens[max(0, position - 3) : position]
        if sides and _direction(leading) and not call_of(sides[0]):
            return Problem(sides[0], (), (), sign, sentence, origin, True)
        return old
    link = at.chain.links[0]
    if old and shown and shown.cue is Cue.SUPPOSE and old.sentence is sentence and old.sign:
        nodes = (link.left, *(each.right for each in at.chain.links))
        relation = Node(Kind.RELATION, "".join(each.sign for each in at.chain.links), nodes)
        added = () if index_range(link) else (relation,)
        return replace(old, constraints=old.constraints + added)
    listed = _variables_of_objective(link.left, is_said=bool(sign) and old is None)
    if link.sign in "=≔∝" and listed is not None:
        is_restated = old and old.sentence.number + 1 >= sentence.number and not old.constraints
        return Problem(link.right, listed, (), sign, sentence, origin, bool(is_restated and sign))
    return old


def _variables_of_objective(side: Node, *, is_said: bool = False) -> tuple[Node, ...] | None:
    """`None` unless it is the name of an objective, such as `J(w)` or `ln p(x | θ)`.

    Any function may be one, if its sentence speaks of an optimum.
    """
    is_logarithm = side.kind is Kind.FUNCTION and side.text in ("ln", "log")
    use = call_of(unbracketed(side.args[0]) if is_logarithm else side)
    if use is None:
        return None
    is_usual = use.name.letter in conventions.OBJECTIVES or is_density(use) or _is_a_mean_loss(use)
    if not (is_usual or (is_said and use.arguments)):
        return None
    if use.arguments is None:
        return None if is_density(use) or use.name.bold else ()
    if use.name.base in conventions.MEANS and use.arguments.text[0] == "[":
        return ()
    bar = use.arguments.text.replace(";", "|").find("|")
    items = use.arguments.args
    return items if bar < 0 or is_density(use) else items[:bar]


def _is_a_mean_loss(use: Use) -> bool:
    """`𝔼[L]`."""
    inside = use_of(use.arguments.args[0]) if use.arguments else None
    return (
        use.name.base in conventions.MEANS
        and inside is not None
        and inside.name.letter in conventions.LOSSES
    )


def _multiplied(term: Node) -> tuple[Name, Node] | None:
    """The multiplier and the constraint of `λ (g(x) − c)`."""
    term = term.args[0] if term.kind is Kind.NEGATIVE else term
    if term.kind not in (Kind.JUXTAPOSED, Kind.TIMES) or len(term.args) != 2:
        return None
    factor, group = term.args
    use = use_of(factor.args[0] if factor.kind is Kind.TRANSPOSE else factor)
    is_constraint = group.kind is Kind.GROUP and group.args[0].kind is Kind.SUM
    if use and use.name.letter in conventions.MULTIPLIERS and is_constraint:
        return use.name, group.args[0]
    return None


@dataclass(frozen=True)
class Solution:
    """A value that the text gives to a variable of a problem."""

    problem: Problem
    unknown: Node
    """The variable as the problem writes it, with the answer's indices."""
    answer: Node
    sign: str

    @staticmethod
    def of(problem: Problem, link: Link, use: Use, sentence: Sentence) -> Solution | None:
        whole = Link(problem.objective, "=", ZERO, link.span)
        name = answers.unknown_in(whole, use)
        multipliers = {found[0].base for found in map(_multiplied, _terms(problem)) if found}
        if name is None or name.base in multipliers:
            return None
        if problem.variables and name.base not in bases_in(*problem.variables):
            return None
        mentions = ((node, use_of(node)) for node in problem.objective.walk())
        written = next(
            node
            for node, each in mentions
            if each
            and name in (each.labelled().name._replace(bold=False), each.name, each.name.twin)
        )
        if use.subscripts and written.kind is Kind.SUBSCRIPT:
            written = replace(written, args=(written.args[0], *use.subscripts))
        elif written.kind is Kind.SUBSCRIPT and not name.label:
            written = written.args[0]
        sign = _direction(sentence.tokens) or problem.sign
        return Solution(problem, written, link.right, sign)

    def _parted(self) -> tuple[Node, list[Node]]:
        """A multiplier that the answer lacks has been eliminated by its constraint."""
        kept, constraints = [], list(self.problem.constraints)
        for term in _terms(self.problem):
            found = _multiplied(term)
            if found and found[0].base not in bases_in(self.answer):
                constraints.append(Node(Kind.RELATION, "=", (found[1], ZERO)))
            else:
                kept.append(term)
        return Node(Kind.GROUP, "()", (Node(Kind.SUM, args=tuple(kept or [ZERO])),)), constraints

    @property
    def is_constrained(self) -> bool:
        return bool(self._parted()[1])

    @property
    def is_sure(self) -> bool:
        """Whether no other variable may have been eliminated from the answer."""
        lacking = bases_in(self.problem.objective) - bases_in(self.answer, self.unknown)
        lacking -= summed_letters(self.problem.objective).keys()
        is_listed = self.problem.variables or self.problem.is_posed
        uses = filter(None, map(use_of, self.problem.objective.walk()))
        data = {each.name.base for each in uses if each.subscripts}
        is_whole = lacking.isdisjoint(conventions.PARAMETERS | (conventions.POINTS - data))
        return bool(is_listed) or is_whole

    def premises(self) -> list[Premise]:
        links = self._conditions(Link(self.unknown, "=", ZERO, self.problem.objective.span))
        return list(map(self.problem.premise, links))

    def _conditions(self, link: Link) -> Iterator[Link]:
        objective, constraints = self._parted()
        has_corners = has(objective, Kind.BARS, Kind.CASES) or any(
            each.text in ("max", "min") or (each.kind is Kind.NORM and each.args[1].text == "1")
            for side in (objective, self.answer)
            for each in side.walk()
        )
        is_a_determinant = any(each.letter.isupper() for each in _barred(objective))
        if not constraints and (is_a_determinant or not has_corners):
            yield answers.stationary(objective, self.unknown, link)
            if not self._others():
                return
        has_logarithms = any(each.text in ("ln", "log") for each in objective.walk())
        for sign in [self.sign] if self.sign else ("min", "max")[:: 1 if has_logarithms else -1]:
            yield replace(link, right=self._optimum(sign, objective, constraints))

    def _others(self) -> list[Node]:
        """The variables that the answer lacks, and which are therefore at their best too."""
        own = {base[0] for base in bases_in(self.answer, self.unknown)}
        multipliers = conventions.MULTIPLIERS if any(map(_multiplied, _terms(self.problem))) else ()
        shared = bases_in(*self.problem.constraints) - conventions.CONSTANTS
        letters = (x for x in self.problem.objective.walk() if x.kind is Kind.LETTER)
        listed = self.problem.variables or dict.fromkeys(x for x in letters if x.text in shared)
        found = (each for each in listed if use_of(each) or squared_name(each))
        found = (each for each in found if each.text not in conventions.LIKELY_INDICES)
        others = [each for each in found if own.union(multipliers).isdisjoint(bases_in(each))]
        return [each for each in others if bases_in(each) <= bases_in(self.problem.objective)]

    def _optimum(self, sign: str, objective: Node, constraints: Sequence[Node]) -> Node:
        use = use_of(self.unknown)
        indices = conventions.LIKELY_INDICES.union(summed_letters(objective))
        is_member = use and use.subscripts and use.subscripts[0].text in indices
        variable = self.unknown.args[0] if is_member else self.unknown

        if others := self._others():
            objective, constraints = _over(sign, objective, others, constraints), ()
        best = _over("arg" + sign, objective, [variable], constraints)
        if not is_member:
            return best
        return replace(self.unknown, args=(Node(Kind.GROUP, "()", (best,)), *self.unknown.args[1:]))


def _terms(problem: Problem) -> list[Node]:
    whole = unbracketed(problem.objective)
    terms = whole.args if whole.kind is Kind.SUM else (whole,)
    return [each for each in terms if not is_unnamed_constant(each)]


def _barred(side: Node) -> list[Name]:
    return names_in(*(each for each in side.walk() if each.kind is Kind.BARS))
