"""How far each operator reaches, in a flat run of operands and operators."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from verifier.reading.formula import calculus, reach
from verifier.reading.formula.item import EMPTY, Item, Unreadable, build, unexpected
from verifier.reading.formula.vocabulary import EXTREMA, TRIGONOMETRIC, Role
from verifier.reading.limits import check_nesting
from verifier.reading.syntax import Kind, Node

_DERIVATIVES = (Role.DERIVATIVE, Role.NABLA, Role.PARTIAL)
_STARTS_A_FACTOR = frozenset({Role.OPERAND, Role.FUNCTION, Role.BIG, Role.INTEGRAL, *_DERIVATIVES})
_LONGEST_INTEGRAND = 50
_Continues = Callable[[Sequence[Node], Item], bool]


def combine(items: Sequence[Item]) -> Node:
    if len(items) == 1 and items[0].role is Role.OPERAND:
        return items[0].node
    if not items:
        raise Unreadable("an expression is missing")
    if any(item.role is Role.SLASH for item in items):
        items = calculus.join_slashed(items, combine)
    if any(item.role is Role.INTEGRAL for item in items):
        items = [part for item in items for part in calculus.lift_differential(item, combine)]
    parser = _Parser(items)
    node = parser.sum()
    if parser.index < len(items):
        raise unexpected(items[parser.index])
    return node


def _product(factors: Sequence[Node]) -> Node:
    return factors[0] if len(factors) == 1 else build(Kind.JUXTAPOSED, "", factors)


class _Parser:
    def __init__(self, items: Sequence[Item]) -> None:
        self.items = items
        self.index = 0
        self.depth = 0
        self.open_integrals = 0

    def peek(self, ahead: int = 0) -> Item | None:
        index = self.index + ahead
        return self.items[index] if index < len(self.items) else None

    def accept(self, *roles: Role) -> Item | None:
        item = self.peek()
        if item is None or item.role not in roles:
            return None
        self.index += 1
        return item

    def at_differential(self) -> bool:
        if not self.open_integrals or not calculus.is_differential(self.items, self.index):
            return False
        is_bracketed = self.items[self.index + 1].node.kind is Kind.GROUP
        ahead = self.items[self.index : self.index + _LONGEST_INTEGRAND]
        # Where a plainer differential is still to come, this d is an ordinary letter.
        for index, item in enumerate(ahead, self.index):
            if item.role is Role.INTEGRAL:
                break
            if is_bracketed and index > self.index and calculus.is_differential(self.items, index):
                return False
            if item.text == "d" and reach.core(item.node).font == "roman":
                return item is self.items[self.index]
        return True

    def next_factor(self) -> Item | None:
        item = self.peek()
        if item is None or item.role not in _STARTS_A_FACTOR or self.at_differential():
            return None
        return item

    def sum(self) -> Node:
        terms = [self.signed(self.term)]
        while (item := self.peek()) and item.role is Role.SIGN:
            terms.append(self.signed(self.term))
            if terms[-1].kind is Kind.EVALUATED and reach.may_evaluate_all(terms):
                raise Unreadable("it is unclear how many terms the bar `|` evaluates")
        return terms[0] if len(terms) == 1 else build(Kind.SUM, "", terms, *self.leading_sign())

    def leading_sign(self) -> list[Item]:
        return [item for item in self.items[:1] if item.text == "+" and self.depth == 0]

    def signed(self, read: Callable[[], Node]) -> Node:
        signs = []
        while sign := self.accept(Role.SIGN):
            signs.append(sign)
        check_nesting(len(signs))
        node = read()
        for sign in reversed(signs):
            if sign.text == "-":
                node = build(Kind.NEGATIVE, "", [node], sign)
            elif sign.text != "+":
                node = build(Kind.PLUS_MINUS, sign.text, [node], sign)
        return node

    def term(self, continues: _Continues = lambda factors, item: True) -> Node:
        factors, text = [self.quotient(continues)], ""
        while item := self.accept(Role.TIMES, Role.EVALUATION):
            sign = "·" if item.text == "*" else item.text
            if text and sign != text:
                factors, text = [build(Kind.TIMES, text, factors)], ""
            if item.role is Role.EVALUATION:
                node = build(Kind.EVALUATED, "", [factors[0], item.below, item.above], item)
                factors = [self.quotient(continues, node)]
            elif not self.at_differential():
                factors.append(self.signed(lambda: self.quotient(continues)))
                text = sign
        return build(Kind.TIMES, text, factors) if text else factors[0]

    def quotient(self, continues: _Continues, first: Node | None = None) -> Node:
        factors = self.run(continues, first)
        while slash := self.accept(Role.SLASH):
            top = _product(factors)
            bottom = self.signed(lambda: _product(self.run(reach.denominator(top))))  # noqa: B023
            factors = self.run(continues, build(Kind.FRACTION, "/", [top, bottom], slash))
        return _product(factors)

    def run(self, continues: _Continues, first: Node | None = None) -> list[Node]:
        """Factors side by side, for as long as `continues` lets the next one join."""
        factors = [first] if first else self.factor()
        while (item := self.next_factor()) and continues(factors, item):
            factors += self.factor()
        return factors

    def factor(self) -> list[Node]:
        """One factor; or several, if an operator gives back what is not its own."""
        item = self.accept(*_STARTS_A_FACTOR)
        if item is None:
            if following := self.peek():
                raise unexpected(following)
            last = self.items[-1]
            raise Unreadable(f"nothing follows `{last.spelling or last.text}`")
        if item.role is Role.OPERAND:
            return [item.node]
        self.depth += 1
        check_nesting(2 * self.depth)
        if item.role is Role.INTEGRAL:
            nodes = [self.integral(item)]
        elif item.role in _DERIVATIVES:
            nodes = [self.derivative(item)]
        elif item.role is Role.BIG or (item.text in EXTREMA and item.below is not EMPTY):
            nodes = reach.big_operator(item, self.signed(self.term))
        else:
            nodes = [self.function(item)]
        self.depth -= 1
        return nodes

    def function(self, item: Item) -> Node:
        following = self.peek()
        call = following and reach.call(item, following.node, self.peek(1))
        if call:
            self.index += 1
            node = call
        else:
            argument = self.signed(lambda: _product(self.run(reach.argument(item.text))))
            slash, bottom = self.peek(), self.peek(1)
            if slash and slash.role is Role.SLASH and reach.may_divide_argument(argument, bottom):
                raise Unreadable(f"it is unclear whether `/` is inside `{item.spelling}`")
            node = build(Kind.FUNCTION, item.text, [argument, item.below], item)
        if item.above is EMPTY:
            return node
        if item.above.kind is not Kind.NEGATIVE or item.above.args[0].text != "1":
            return build(Kind.POWER, "", [node, item.above])
        if node.kind is Kind.FUNCTION and item.text in TRIGONOMETRIC:
            return replace(node, text="arc" + item.text)
        raise Unreadable(f"it is unclear what the power −1 of `{item.spelling}` means")

    def derivative(self, item: Item) -> Node:
        variables = calculus.operator_variables(item)
        name, after = self.peek(), self.peek(1)
        is_bare = item.role is Role.NABLA and item.below is EMPTY
        if is_bare and name and after and (call := reach.transposed_call(name.node, after.node)):
            self.index += 2
            gradient = build(Kind.DERIVATIVE, item.text, [call, *variables], item)
            return build(Kind.TRANSPOSE, "", [gradient], after)
        if name and after and reach.encloses_body(name.node, after):
            self.index += 1
            return build(Kind.DERIVATIVE, item.text, [name.node, *variables], item)
        body = self.signed(lambda: self.term(reach.differentiated))
        if body.kind is Kind.DERIVATIVE and body.text == item.text == "∇":
            body, variables = body.args[0], variables + body.args[1:]
        return build(Kind.DERIVATIVE, item.text, [body, *variables], item)

    def integral_without_differential(self, item: Item) -> Node:
        body = self.signed(self.term) if self.peek() else EMPTY
        sign, after = self.peek(), self.peek(1)
        may_go_on = sign and sign.role is Role.SIGN and not (after and after.role is Role.INTEGRAL)
        if may_go_on or (variable := calculus.evident_variable(body)) is None:
            raise calculus.lacks_a_differential(item)
        return build(Kind.INTEGRAL, "", [body, item.below, item.above, variable], item)

    def integral(self, item: Item) -> Node:
        ahead = range(self.index, min(len(self.items), self.index + _LONGEST_INTEGRAND))
        if len(item.text) == 1 and not any(calculus.is_differential(self.items, x) for x in ahead):
            return self.integral_without_differential(item)
        self.open_integrals += 1
        body = None if self.at_differential() else self.sum()
        variables: list[Node] = []
        # One sign may stand for several, unless an outer sign is waiting for its differential.
        while self.at_differential() and (
            len(variables) < len(item.text) or self.open_integrals == 1
        ):
            variable = self.items[self.index + 1].node
            is_bracketed = variable.kind is Kind.GROUP and calculus.is_variable(variable.args[0])
            variables.append(variable.args[0] if is_bracketed else variable)
            self.index += 2
        self.open_integrals -= 1
        if len(variables) < len(item.text):
            raise calculus.lacks_a_differential(item)
        following = self.next_factor()
        if body is None:
            one = Node(Kind.NUMBER, "1", span=item.span)
            body = self.term() if following else one
        elif following and not following.gap and reach.is_argument_list(following.node):
            self.index += 1
            variables[-1] = _product([variables[-1], following.node])
        for variable in variables:
            body = build(Kind.INTEGRAL, "", [body, item.below, item.above, variable], item)
        return body
