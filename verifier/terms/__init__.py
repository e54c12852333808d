"""Frozen, typed expressions with symbolic shapes: what the engines work on."""

from verifier.terms.operations import OPERATIONS, Nature, Op, with_nature
from verifier.terms.printing import show
from verifier.terms.shapes import ONE, SCALAR, Dim, Shape, ShapeError
from verifier.terms.statement import Lemma, Statement
from verifier.terms.symbol import Symbol
from verifier.terms.term import Term, make, number, size, var, zero
from verifier.terms.traversal import fresh, resize, rewrite, substitute, subterms, unfold, varied

__all__ = [
    "ONE",
    "OPERATIONS",
    "SCALAR",
    "Dim",
    "Lemma",
    "Nature",
    "Op",
    "Shape",
    "ShapeError",
    "Statement",
    "Symbol",
    "Term",
    "fresh",
    "make",
    "number",
    "resize",
    "rewrite",
    "show",
    "size",
    "substitute",
    "subterms",
    "unfold",
    "var",
    "varied",
    "with_nature",
    "zero",
]
