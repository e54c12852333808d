"""What a superscript means: a power, a transpose or an accent."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from verifier.reading.formula.item import EMPTY, Item, build
from verifier.reading.formula.vocabulary import Role
from verifier.reading.syntax import Kind, Node

_ACCENTS = {"'": "prime", "*": "star", "⋆": "star", "†": "dagger", "∁": "complement"}


def accented(base: Node, accent: str, mark: Item) -> Node:
    is_raised = base.kind is Kind.POWER and base.args[1].text == "()" and accent != "prime"
    if base.kind is Kind.SUBSCRIPT or is_raised:
        inner = accented(base.args[0], accent, mark)
        return build(base.kind, "", [inner, *base.args[1:]], base)
    return build(Kind.ACCENT, accent, [base], mark)


def _is_transpose(item: Item) -> bool:
    is_upright_t = item.matches(Role.LETTER, "t") and item.font == "roman"
    return item.matches(Role.SYMBOL, "⊤") or item.matches(Role.LETTER, "T") or is_upright_t


def towers(scripts: Sequence[Item]) -> list[Item]:
    """`9^9^9`, which TeX refuses, is `9^{9^9}` to everyone else."""
    if len(scripts) < 2:
        return list(scripts)
    result: list[Item] = []
    for script in reversed(scripts):
        last = script.parts[0][-1] if script.text == "^" else None
        is_bare = last and last.role is Role.NUMBER and last.end == script.end
        if is_bare and result and result[-1].text == "^" and result[-1].parts[0][0].text.isdigit():
            upper = result.pop()
            script = replace(script, end=upper.end, parts=[[*script.parts[0], upper]])
        result.append(script)
    return result[::-1]


def unstacked(script: Item) -> list[Item]:
    """TeX refuses `x^{(i)}^T` and `A^{-1}^T`, so people write `x^{(i)^T}` and `A^{-1^T}`."""
    *lower, upper = script.parts[0] if script.text == "^" else [script]
    if not lower:
        return [script]
    written = "".join(item.text for item in lower)
    is_index = re.fullmatch(r"\([a-z]\)", written)
    if is_index and upper.role is Role.NUMBER:
        upper = replace(upper, role=Role.SCRIPT, text="^", parts=[[upper]])
    if not upper.matches(Role.SCRIPT, "^") or not upper.parts[0]:
        return [script]
    is_transposed = written == "-1" and _is_transpose(upper.parts[0][-1])
    is_inverted = written in ("T", "⊤") and upper.parts[0][0].text == "-"
    if is_index or is_transposed or is_inverted:
        return [replace(script, parts=[lower]), upper]
    return [script]


def raised(
    base: Node, exponent: Sequence[Item], script: Item, read: Callable[[Sequence[Item]], Node]
) -> Node:
    items = list(exponent)
    while items and items[0].text in _ACCENTS and items[0].role is not Role.WORD:
        base = accented(base, _ACCENTS[items.pop(0).text], script)
    if not items:
        return base
    if items[1:] and items[0].matches(Role.TIMES, "⊙", "∘"):
        each = build(Kind.TIMES, "⊙", [EMPTY, read(items[1:])], items[0])
        return build(Kind.POWER, "", [base, each], script)
    if items[1:] and items[0].text == "∖":
        # The cavity `m^{\setminus n}` is a name.
        label = Node(Kind.WORD, "".join(item.text for item in items), span=script.span)
        return build(Kind.POWER, "", [base, label], script)
    *rest, last = items
    can_transpose = base.font != "bb" and (base.kind is not Kind.NUMBER or base.font == "bold")
    if can_transpose and _is_transpose(last):
        written = [item.text for item in rest]
        if written == ["-"]:
            one = Node(Kind.NUMBER, "1", span=script.span)
            transpose = build(Kind.TRANSPOSE, "", [base], script)
            return build(Kind.POWER, "", [transpose, build(Kind.NEGATIVE, "", [one])])
        # A plain T after anything else may be a number, as in `e^{-aT}`.
        if written in ([], ["-", "1"], ["()"]) or last.role is Role.SYMBOL or last.font:
            inner = build(Kind.POWER, "", [base, read(rest)], script) if rest else base
            return build(Kind.TRANSPOSE, "", [inner], script)
    return build(Kind.POWER, "", [base, read(items)], script)
