"""Complex numbers: the imaginary unit, complex symbols, conjugates and their parts."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from verifier.document import conventions
from verifier.document.facts import FREEING, Quality, Relation
from verifier.document.notation.names import Name, Slot, Use, bases_in, use_of
from verifier.elaborate.context import Context, Work
from verifier.elaborate.drafts import Draft, Pending, Unknown, draft, named
from verifier.reading.syntax import Kind, Node
from verifier.terms import Op

PARTS = {"Re": Op.REAL_PART, "Im": Op.IMAGINARY_PART, "conj": Op.CONJUGATE}
_CONJUGATING = ("bar", "star")


def is_unit(context: Context, use: Use) -> bool:
    """`i` or `j`, where the text has it in an exponent or speaks of complex numbers."""
    work, letter = context.work, use.name.base
    if use.subscripts or use.name != Name(letter) or letter not in conventions.IMAGINARY_UNITS:
        return False
    if letter in work.summed or letter in work.outside or work.declared.knows(use.slot):
        return False
    is_announced = work.usage.speaks_of_complex_numbers and letter == conventions.FIRST_INDEX
    return letter in work.usage.imaginary or is_announced


def is_adjoint(work: Work, exponent: Node) -> bool:
    """Whether a superscript is the H of `Aᴴ`, which is nowhere a symbol."""
    if exponent.kind is not Kind.LETTER or exponent.text != conventions.ADJOINT:
        return False
    is_counted = exponent.text in work.usage.sizes | work.declared.sizes | work.usage.lowered
    return exponent.font == "roman" or not (is_counted or work.knows(Slot(Name(exponent.text))))


def adjoint(value: Draft) -> Draft:
    return named("{0:A}ᴴ", draft(Pending.FLIP, draft(Op.CONJUGATE, value)), value)


def conjugated(context: Context, node: Node) -> Draft | None:
    """`z̄`, `z*` or `A†`, of what is complex."""
    work = context.work
    use = use_of(node.args[0])
    if node.text not in (*_CONJUGATING, "dagger") or not _is_complex_link(work):
        return None
    if use and not is_complex(work, use.name):
        return None
    value = context.read(node.args[0])
    return draft(Op.CONJUGATE, value) if node.text == "bar" else adjoint(value)


def _signs(work: Work) -> Iterator[Node]:
    """The operations that would do nothing to real numbers."""
    for node in (each for side in work.sides for each in side.walk()):
        is_adjoined = node.kind is Kind.POWER and is_adjoint(work, node.args[1])
        if is_adjoined or (node.kind is Kind.WORD and node.text in PARTS):
            yield node


@lru_cache(maxsize=64)
def _may_have_signs(*sides: Node) -> bool:
    nodes = (each for side in sides for each in side.walk())
    return any(each.text in PARTS or each.text == conventions.ADJOINT for each in nodes)


def _is_complex_link(work: Work) -> bool:
    has_unit = not work.usage.imaginary.isdisjoint(bases_in(*work.sides))
    return work.usage.speaks_of_complex_numbers or has_unit or any(_signs(work))


def is_complex(work: Work, name: Name) -> bool:
    """It is said to be; or nothing says that it is real, and the link would then be idle."""
    if work.setting.facts.has(name, Quality.COMPLEX):
        return True
    if not work.usage.speaks_of_complex_numbers and not _may_have_signs(*work.sides):
        return False
    sort, letters = work.setting.sort(Slot(name)), bases_in(*work.sides)
    is_real = Slot(name) in work.declared.shapes or bool(sort and sort.body.shape)
    if is_real or name.base in work.usage.sizes or not name.base.isascii():
        return False
    if not letters.isdisjoint(
        work.usage.imaginary | {conventions.FIRST_INDEX} - work.usage.lowered
    ):
        return False
    has_marks = any(each.text in _CONJUGATING for side in work.sides for each in side.walk())
    has_marks |= name.base in conventions.COMPLEX_LETTERS and conventions.COMPLEX in letters
    return any(_signs(work)) or (work.usage.speaks_of_complex_numbers and has_marks)


def symbol(work: Work, real: Draft) -> Draft:
    """A symbol that is complex, as two real ones of its shape."""
    own: Unknown = real.data
    if own.integer or own.arguments or not is_complex(work, own.name):
        return real
    facts = work.setting.facts
    is_described = any(each.body.quality not in _SILENT for each in facts.qualities(own.name))
    is_scalar = own.name.letter.islower() and own.name.letter not in conventions.COMPLEX_LETTERS
    is_said = facts.has(own.name, Quality.COMPLEX)
    if is_described or facts.of(Relation, [own.name.base]) or (is_scalar and not is_said):
        work.guesses[f"`{own.name}` is any complex number, or array of them"] = None
    parts = [
        draft(Pending.UNKNOWN, *real.args, data=own._replace(name=own.name._replace(base=base)))
        for base in (f"Re {own.name.base}", f"Im {own.name.base}")
    ]
    x, y = (draft(Pending.SHAPED, each, real) for each in parts)
    value = draft(Op.ADD, x, draft(Op.MUL, draft(Op.IMAGINARY_UNIT), y))
    fields = "".join(f"{{{place}:_}}" for place in range(len(real.args)))
    return named(str(own.name) + fields, value, *real.args)


_SILENT = (Quality.COMPLEX, *FREEING)
