"""What a sentence says of a function: convex, L-smooth, increasing, least at x*."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verifier.document import conventions
from verifier.document.answers import is_marked
from verifier.document.facts import Behaviour, Trait
from verifier.document.notation.names import Name, Use, call_of, unbracketed, use_of, whole_name
from verifier.document.notation.parts import roots
from verifier.document.prose.sentences import Mention, Sentence, Token
from verifier.document.prose.vocabulary import Cue
from verifier.document.usage import Usage
from verifier.reading.syntax import Kind, Link, Node

_WITH_A_CONSTANT = (Trait.STRONGLY_CONVEX, Trait.STRONGLY_CONCAVE, Trait.SMOOTH, Trait.LIPSCHITZ)
_NEAR = 4


def behaviours(sentence: Sentence, usage: Usage) -> Iterator[tuple[int, Behaviour]]:
    """Each with the position of its word."""
    tokens = sentence.tokens
    functions = [_function(each, usage) for each in tokens]
    for position, word in enumerate(tokens):
        if isinstance(word.meaning, Trait):
            ahead = functions[position : position + _NEAR]
            is_adjective = not any(each.meaning is Cue.IS for each in tokens[:position])
            behind = reversed(functions[:position])
            names = [*ahead, *behind] if is_adjective else [*behind, *ahead]
            if use := next(filter(None, names), None):
                said = _behaviour(use.name, word.meaning, tokens, position)
                yield position, replace(said, is_of_members=bool(use.subscripts))
        elif word.meaning is Cue.OPTIMISE:
            near = tokens[max(0, position - _NEAR) : position + _NEAR]
            for name in (each for token in near for each in _names(token) if is_marked(each)):
                yield position, Behaviour(name, Trait.OPTIMAL)
        elif isinstance(word, Mention) and word.chain and (found := _smoothness(word)):
            yield position, found


def _nodes(token: Token) -> Sequence[Node]:
    return roots(token.formula) if isinstance(token, Mention) else ()


def _names(token: Token) -> list[Name]:
    nodes = token.formula.expressions if isinstance(token, Mention) else ()
    return [name for name in map(whole_name, nodes) if name]


def _function(token: Token, usage: Usage) -> Use | None:
    """The `f` of `$f$`, `$f(x)$`, `$∇f$` and `$f : ℝⁿ → ℝ$`."""
    for node in token.formula.expressions[:1] if isinstance(token, Mention) else ():
        use = call_of(node.args[0] if node.kind is Kind.DERIVATIVE else node)
        is_called = (
            use and use.name.letter in conventions.FUNCTION_LETTERS and use.name in usage.arguments
        )
        if (
            use
            and (use.arguments or usage.is_function(use.name) or is_called)
            and not _is_joined(token)
        ):
            return use
    return None


def _is_joined(token: Token) -> bool:
    """Whether a hyphen follows, as in `$L$-smooth`."""
    if not isinstance(token, Mention):
        return False
    end = token.formula.span.end
    return token.formula.source.text[end : end + 3].lstrip("$\\)")[:1] in ("-", "\N{EN DASH}")


def _behaviour(name: Name, trait: Trait, tokens: Sequence[Token], position: int) -> Behaviour:
    if trait not in _WITH_A_CONSTANT:
        return Behaviour(name, trait)
    before, after = tokens[position - 1 : position], tokens[position + 1 : position + _NEAR + 1]
    has_modulus = any(each.meaning is Cue.MODULUS for each in after)
    holders = [each for each in before if _is_joined(each)] or (after if has_modulus else [])
    constant = next((node for each in holders for node in _nodes(each)[:1]), None)
    near = tokens[max(0, position - _NEAR - 2) : position + _NEAR]
    is_of_the_gradient = any(
        each.meaning is Cue.GRADIENT or any(x.kind is Kind.DERIVATIVE for x in _nodes(each))
        for each in near
    )
    if trait is Trait.LIPSCHITZ and is_of_the_gradient:
        trait = Trait.SMOOTH
    if trait is Trait.SMOOTH and constant is None and not is_of_the_gradient:
        trait = Trait.REGULAR
    return Behaviour(name, trait, constant)


def _smoothness(mention: Mention) -> Behaviour | None:
    return smoothness_in(mention.chain.links[0]) if mention.chain else None


def smoothness_in(link: Link) -> Behaviour | None:
    """`‖∇f(x) − ∇f(y)‖ ≤ L ‖x − y‖`."""
    factors = link.right.args if link.right.kind in (Kind.JUXTAPOSED, Kind.TIMES) else ()
    if link.sign != "≤" or len(factors) != 2 or not use_of(factors[0]):
        return None
    slopes, points = _apart(link.left), _apart(factors[1])
    calls = [call_of(each.args[0]) for each in slopes if each.kind is Kind.DERIVATIVE]
    places = {use.arguments.args[0] for use in calls if use and use.arguments}
    if len(places) != 2 or places != set(points) or not calls[0]:
        return None
    return Behaviour(calls[0].name, Trait.SMOOTH, factors[0], bool(calls[0].subscripts))


def _apart(norm: Node) -> Sequence[Node]:
    """The `a` and `b` of `‖a − b‖`."""
    inside = unbracketed(norm.args[0]) if norm.kind in (Kind.NORM, Kind.BARS) else norm
    if inside is norm or inside.kind is not Kind.SUM or inside.args[-1].kind is not Kind.NEGATIVE:
        return ()
    return (*inside.args[:-1], inside.args[-1].args[0])
