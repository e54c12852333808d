"""Operands for every axiom, and the statement that an inference makes."""

from tests.kernel.letters import A, B, D, M, N, U, V, c, j, k, letter, member, u, v, x, y
from verifier.kernel.algebra import LETTER
from verifier.kernel.axioms.trigonometry import SPECIAL_VALUES
from verifier.kernel.binders import FRACTION, NATURAL, POSITIVE, REAL, Bound, bound, in_span, span
from verifier.kernel.build import (
    HALF,
    INFINITY,
    TWO,
    UNIT,
    ZERO,
    add,
    cos,
    det,
    exp,
    eye,
    inv,
    ln,
    mul,
    neg,
    nonnegative,
    positive,
    power,
    sin,
    tp,
    tr,
)
from verifier.kernel.facts import content
from verifier.kernel.slopes import SLOPES
from verifier.terms import (
    Dim,
    Shape,
    Statement,
    Symbol,
    make,
    number,
    rewrite,
    size,
    var,
)

i, i2, n = bound(N, UNIT), bound(M, UNIT), bound(NATURAL, UNIT)
z, r, s, W = bound(REAL, u), bound(REAL, x), bound(POSITIVE, x), bound(REAL, A)
a_i, u_i = member("a", i), member("u", i, N)
t = bound(FRACTION, x)
S = add(A, tp(A))
F = make("call", x, data=Symbol("F", Shape(N, N), arity=1))


def by(body, variable):
    return make("derivative", body, variable)


def between(op, body, first, last):
    return make(op, k, body, first, last)


INSTANCES = {
    "inverse_left": [(A,), (x,)],
    "inverse_right": [(A,)],
    "block_identity": [(A, D), (x, A, D)],
    "det_product": [(A, B)],
    "det_scalar": [(c, A), (UNIT, A)],
    "det_transpose": [(A,)],
    "det_triangular": [(A, U, D), (x, tp(u), A)],
    "det_two_by_two": [(x, y, c, letter("d"))],
    "nonzero_factor": [(x, y)],
    "positive_atom": [(eye(N),), (make("pi"),), (exp(x),), (size(N),), (i,), (s,)],
    "positive_sum": [(positive(A), nonnegative(B)), (nonnegative(x), positive(y))],
    "positive_multiple": [(positive(c), positive(A)), (nonnegative(c), positive(x))],
    "positive_congruence": [(A, U), (A, B, inv(B))],
    "positive_invertible": [(A,), (x,)],
    "positive_inverse": [(A,)],
    "positive_det": [(A,)],
    "positive_symmetric": [(A,)],
    "positive_total": [(i, positive(a_i)), (make("sum", n, x, UNIT, j), positive(mul(n, n)))],
    "exp_ln": [(x,)],
    "ln_exp": [(x,)],
    "power_of_positive": [(x, y)],
    "power_of_product": [(x, y, A)],
    "square_root": [(mul(x, x), x)],
    "gamma_step": [(x,)],
    "gamma_positive": [(x,)],
    "definition": [
        (make("normal", u, v, add(eye(N), mul(U, tp(U)))),),
        *((make(op, x),) for op in ("abs", "sinh", "cosh", "tanh")),
        (make("norm", U),),
        *((make(op, x, y),) for op in ("min", "max")),
        (make("diag", u),),
        (make("hadamard", u, v),),
        (make("sign", x),),
        (make("ones", data=u.shape),),
        (make("stack", j, tp(member("u", j, M)), data=N),),
        (make("named", S, data=LETTER),),
    ],
    "linearity": [
        (i, V, u_i, tp(v), c, mul(V, u_i, tp(u_i)), UNIT),
        (r, c, exp(neg(mul(r, r))), UNIT, y, exp(neg(mul(number(2), r, r))), x),
    ],
    "linearity_of_trace": [(i, A, mul(u_i, tp(v)))],
    "sum_constant": [(i, U)],
    "sum_delta": [(i, j, u_i)],
    "sum_swap": [(i, i2, power(add(a_i, member("b", i2)), number(2)))],
    "product_of_positives": [(i, a_i)],
    "delta": [(j, j), (j, add(j, mul(number(0), k)))],
    "orthonormal": [(eye(N), j, k), (A, j, k)],
    "complete": [(eye(N),), (A,)],
    "eigenpair": [(A, j)],
    "det_spectrum": [(A, x, y)],
    "gaussian_integral": [(z, A, u, w) for w in (UNIT, z, mul(z, tp(z)))] + [(r, x, y, r)],
    "gaussian_moment": [(r, x, y, number(3)), (r, x, y, number(4))],
    "gamma_integral": [(s, x, y), (s, x, y, TWO), (s, neg(add(TWO, mul(x, x))), y, number(-1))],
    "span_end": [(i,), (t,)],
    "whole_positive": [(j,)],
    "power_of_sum": [(x, j, add(j, UNIT))],
    "whole_power_of_product": [(x, y, j)],
    "positive_trace": [(positive(A),), (nonnegative(A),)],
    "term_below_total": [(i, a_i, j)],
    "equal_limits": [(between("sum", member("a", k), TWO, size(N)), add(UNIT, UNIT), size(N))],
    "root_squared": [(x,)],
    "root_nonnegative": [(x,)],
    "gamma_value": [(UNIT,), (HALF,)],
    "binomial": [(size(N + M), size(M))],
    "branch": [(make("if", make("<", x, y), x, c), which) for which in (UNIT, ZERO)],
    "sine_of_sum": [(x, y)],
    "cosine_of_sum": [(x, y)],
    "pythagoras": [(x,)],
    "tangent": [(x,)],
    "opposite_angle": [(make(op, x),) for op in ("sin", "cos", "arcsin", "arctan", "erf")],
    "special_angle": [(term,) for term in SPECIAL_VALUES],
    "delta_apart": [(j, add(j, UNIT))],
    "reindex": [
        (between("sum", member("a", k), ZERO, size(N)),),
        (between("sum", mul(k, u), number(3), size(M)),),
        (between("product", add(x, k), TWO, size(N)),),
    ],
    "term_by_term": [(between(op, member("a", k), neg(UNIT), TWO),) for op in ("sum", "product")],
    "split_range": [(between(op, add(x, k), ZERO, size(N)), j) for op in ("sum", "product")],
    "reverse_range": [(between("sum", mul(k, member("a", k)), UNIT, size(N)),)],
    "telescope": [(make("sum", i, add(i, i, UNIT), UNIT, size(N)), mul(i, i))],
    "geometric_series": [(inv(add(TWO, mul(x, x))), number(power)) for power in (0, 2)],
    "exponential_series": [(x, number(power)) for power in (0, 2)],
    "beta_integral": [(t, add(UNIT, mul(x, x)), add(TWO, mul(y, y)))],
    "rescale": [
        (make("integral", x, exp(neg(mul(x, x))), *ends),)
        for ends in ((y, c), (y, INFINITY), (neg(INFINITY), y))
    ],
    "antiderivative": [
        (make("integral", x, cos(x), y, c), sin(x), r),
        *((make("integral", x, inv(x), y, c), ln(x), point) for point in (s, t)),
    ],
    "squares_ordered": [(make(sign, x, y),) for sign in "≻⪰"],
    "exp_tangent": [(x,)],
    "cauchy_schwarz": [(u, v, S), (u, v), (A, B), (A, B, S)],
    "cauchy_schwarz_sum": [(i, member("w", i), a_i, member("b", i))],
    "mean_value": [(positive(x), x, ln(x), y, add(y, exp(c)), point) for point in (s, t)],
    "jensen": [(i, inv(size(N)), a_i, r, exp(r)), (i, inv(size(N)), a_i, s, neg(ln(s)))],
    "derivative": [
        *((by(make(op, x), x),) for op in SLOPES),
        (by(between("sum", mul(k, x, x), TWO, size(N)), x),),
        (by(make("eigenvalue", add(mul(x, S), mul(x, x, eye(N))), UNIT), x),),
        (by(mul(exp(x), make("sin", x), make("cos", x), make("tanh", x), inv(x)), x),),
        (by(add(power(x, y), power(y, x), make("div", y, ln(x)), power(x, number(-3))), x),),
        (by(mul(inv(add(A, mul(x, B))), det(add(B, mul(x, A))), tp(F)), x),),
        (by(make("normal", u, mul(x, v), mul(exp(x), eye(N))), x),),
        (by(make("eigenvalue", add(S, mul(x, U, tp(U))), UNIT), x),),
        (by(power(make("norm", mul(A, u)), number(4)), make("entry", A, j, k)),),
        (by(make("norm", add(A, mul(x, B))), x),),
        (by(make("hadamard", mul(x, A), add(A, mul(x, B))), x),),
        (by(by(mul(exp(x), y, y, x), y), x),),
        (make("at", x, by(power(x, number(3)), x), y),),
        (by(make("sum", j, power(member("a", j), number(2)), UNIT, size(N)), member("a", UNIT)),),
        (by(tr(mul(A, B)), A), W, tp(B)),
        (by(mul(V, u), u), z, V),
    ],
}


def plain(term):
    """With ordinary symbols for the bound ones."""

    def rename(node):
        if isinstance(node.data, Bound):
            name = f"{node.data.name}{node.data.span}{node.data.shape}"
            return var(Symbol(name, node.shape, integer=node.data.integer, serial=node.data.serial))
        return node

    return rewrite(term, rename)


def bound_in(term):
    return [var(s) for s in sorted((s for s in term.free if isinstance(s, Bound)), key=repr)]


def quantified(premise):
    """A premise about an index holds for all of its range."""
    for index in bound_in(premise):
        if isinstance(span(index), Dim):
            premise = make("forall", index, premise, UNIT, size(span(index)))
    return premise


def statement(premises, conclusion):
    """An inference as a statement. A premise about every real number is taken at one of them."""
    relations = [conclusion, *map(quantified, premises)]
    variables = dict.fromkeys(each for relation in relations for each in bound_in(relation))
    ranges = [each for variable in variables for each in in_span(variable, plain(variable))]
    assumptions = [plain(each) for each in relations[1:] if content(each)]
    return Statement(plain(conclusion), (*assumptions, *ranges))
