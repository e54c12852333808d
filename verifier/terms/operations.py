"""Every operation of the term language, with its shape rule and its spelling.

A *binder* has a plain `var` as its first operand and binds it in the second only; any further
operands are outside its scope.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Flag, IntEnum, StrEnum, auto
from fractions import Fraction
from typing import Any

from verifier.terms import signatures as fits
from verifier.terms.shapes import Dim
from verifier.terms.signatures import ShapeRule


class Op(StrEnum):
    """The operations. A value is the name that certificates store."""

    VAR = "var"
    CALL = "call"
    NUMBER = "number"
    SIZE = "size"
    PI = "pi"
    INFINITY = "infinity"
    IMAGINARY_UNIT = "imaginary_unit"
    IDENTITY = "identity"
    ZERO = "zero"
    ONES = "ones"
    NAMED = "named"
    ADD = "add"
    NEG = "neg"
    MUL = "mul"
    DIV = "div"
    POW = "pow"
    INVERSE = "inverse"
    PSEUDOINVERSE = "pseudoinverse"
    TRANSPOSE = "transpose"
    DET = "det"
    TRACE = "trace"
    RANK = "rank"
    NORM = "norm"
    HADAMARD = "hadamard"
    KRONECKER = "kronecker"
    VEC = "vec"
    DIAG = "diag"
    DIAGONAL = "diagonal"
    BLOCK = "block"
    ENTRY = "entry"
    ROW = "row"
    STACK = "stack"
    DELTA = "delta"
    EIGENVALUE = "eigenvalue"
    EIGENVECTOR = "eigenvector"
    SINGULAR_VALUE = "singular_value"
    SIN = "sin"
    COS = "cos"
    TAN = "tan"
    ARCSIN = "arcsin"
    ARCCOS = "arccos"
    ARCTAN = "arctan"
    SINH = "sinh"
    COSH = "cosh"
    TANH = "tanh"
    ARSINH = "arsinh"
    ARCOSH = "arcosh"
    ARTANH = "artanh"
    LN = "ln"
    ERF = "erf"
    ERFINV = "erfinv"
    EI = "ei"
    SIGN = "sign"
    FLOOR = "floor"
    EXP = "exp"
    ABS = "abs"
    GAMMA = "gamma"
    DIGAMMA = "digamma"
    POLYGAMMA = "polygamma"
    LOWER_GAMMA = "lower_gamma"
    LOWER_BETA = "lower_beta"
    DOUBLE_FACTORIAL = "double_factorial"
    BINOMIAL = "binomial"
    MIN = "min"
    MAX = "max"
    NORMAL = "normal"
    CONJUGATE = "conjugate"
    REAL_PART = "real_part"
    IMAGINARY_PART = "imaginary_part"
    IF = "if"
    SUM = "sum"
    PRODUCT = "product"
    MINIMUM = "minimum"
    MAXIMUM = "maximum"
    INFIMUM = "infimum"
    SUPREMUM = "supremum"
    ARGMIN = "argmin"
    ARGMAX = "argmax"
    WHERE = "where"
    INTEGRAL = "integral"
    LIMIT = "limit"
    AT = "at"
    DERIVATIVE = "derivative"
    EQUAL = "="
    UNEQUAL = "≠"
    LESS = "<"
    AT_MOST = "≤"
    DEFINITE = "≻"
    SEMIDEFINITE = "⪰"
    PROPORTIONAL = "∝"
    UP_TO_CONSTANT = "=const"
    BIG_O = "=O"
    LITTLE_O = "=o"
    CONVEX = "convex"
    INCREASING = "increasing"
    SMOOTH = "smooth"
    LIPSCHITZ = "lipschitz"
    FORALL = "forall"


class Binding(IntEnum):
    """How tightly a spelling holds together; a looser operand is printed in brackets."""

    RELATION = 0
    SUM = 1
    PREFIX = 2
    PRODUCT = 3
    POWER = 4
    ATOM = 5


class Nature(Flag):
    """What holds of a function of one scalar, wherever it is defined."""

    ODD = auto()
    RISING = auto()
    """Strictly, on a domain that is one interval."""
    OF_VECTORS = auto()
    """It acts on each entry of a vector, but on the eigenvalues of a square matrix."""
    OF_ARRAYS = auto()
    """It acts on each entry of anything."""


_SIGMOID = Nature.ODD | Nature.RISING
_PLAIN = Nature(0)


@dataclass(frozen=True, slots=True)
class Operation:
    operands: tuple[int, ...] | None
    """The allowed numbers of operands; `None` allows any."""
    shape: ShapeRule
    spelling: str = ""
    """`{0}` is the first operand, `{0:P}` the same bracketed unless it binds as a product (`S` a
    sum, `W` a power, `A` an atom), `{0:_}` a subscript. Empty where the printer has a rule."""
    binding: Binding = Binding.ATOM
    binds: bool = False
    is_relation: bool = False
    numpy: str = ""
    """As Python, for a counterexample's program. Empty where the writer has a rule, or none can."""
    words: str = ""
    """What authors call it, if it is a function of one argument."""
    nature: Nature = _PLAIN
    inverse: Op | None = None
    """On the principal branch. Only one of a pair names the other."""
    sympy: str = ""
    """Its name there, if the oracle may be asked about it."""


def _function(name: str, numpy: str, operands: int = 1, **more: Any) -> Operation:
    """A function of scalars. `numpy` is a template, or just a function's name."""
    arguments = ", ".join(f"{{{place}}}" for place in range(operands))
    numpy = numpy if "{" in numpy else f"{numpy}({arguments})"
    return Operation((operands,), fits.scalars, f"{name}({arguments})", numpy=numpy, **more)


def _big(sign: str, rule: ShapeRule) -> Operation:
    return Operation((4,), rule, sign + "[{0}={2}..{3}] {1:P}", Binding.PREFIX, binds=True)


def _relation(sign: str, rule: ShapeRule, numpy: str = "") -> Operation:
    spelling, shape = f"{{0}} {sign} {{1}}", fits.scalar_after(rule)
    return Operation((2,), shape, spelling, Binding.RELATION, is_relation=True, numpy=numpy)


def _optimum(sign: str, rule: ShapeRule) -> Operation:
    return Operation((2,), rule, sign + "[{0}] {1:P}", Binding.PREFIX, binds=True)


def _to_order(sign: str) -> Operation:
    spelling = f"{{0}} = {{1}} + {sign}({{2}}) as {{3}} → {{4}}"
    return Operation((5,), fits.to_order, spelling, Binding.RELATION, is_relation=True)


def _property(operands: tuple[int, ...], rule: ShapeRule) -> Operation:
    return Operation(operands, rule, binding=Binding.RELATION, binds=True, is_relation=True)


OPERATIONS: dict[Op, Operation] = {
    # Leaves. A family's member is a `var` whose operands are its indices.
    Op.VAR: Operation(None, fits.variable),
    Op.CALL: Operation(None, fits.call),
    Op.NUMBER: Operation((0,), fits.holding(Fraction)),
    Op.SIZE: Operation((0,), fits.holding(Dim)),
    Op.PI: Operation((0,), fits.scalars, "π", numpy="np.pi"),
    Op.INFINITY: Operation((0,), fits.scalars, "∞", numpy="np.inf"),
    # Symbols are real, so a complex unknown is x + i y. A logarithm or a power is the principal
    # one, `abs` and `norm` are moduli, and Aᴴ is the transpose of the conjugate. The kernel proves
    # nothing in which i occurs.
    Op.IMAGINARY_UNIT: Operation((0,), fits.scalars, "𝐢"),
    Op.IDENTITY: Operation((0,), fits.identity, "I"),
    Op.ZERO: Operation((0,), fits.filled, "0"),
    Op.ONES: Operation((0,), fits.filled, "𝟏"),
    # A defined name. Its value is its first operand. The data is its spelling, in which `{0}`,
    # `{1}`... are the other operands, which are there only to be printed.
    Op.NAMED: Operation(None, fits.named),
    # Algebra. `mul` folds from the left. `pow` of a matrix has a whole exponent, or else is the
    # principal power of a positive definite one. `exp` of a matrix is the matrix exponential.
    Op.ADD: Operation(None, fits.alike, binding=Binding.SUM),
    Op.NEG: Operation((1,), fits.alike, "−{0:P}", Binding.SUM, numpy="(-{0})"),
    Op.MUL: Operation(None, fits.product, binding=Binding.PRODUCT),
    Op.DIV: Operation((2,), fits.first, "{0:P}/{1:W}", Binding.PREFIX, numpy="({0} / {1})"),
    Op.POW: Operation((2,), fits.square, "{0:A}{1:^}", Binding.POWER),
    Op.INVERSE: Operation((1,), fits.square, "{0:A}⁻¹", Binding.POWER, numpy="np.linalg.inv({0})"),
    # That of Moore and Penrose, of any matrix.
    Op.PSEUDOINVERSE: Operation(
        (1,), fits.transposed, "{0:A}⁺", Binding.POWER, numpy="np.linalg.pinv({0})"
    ),
    Op.TRANSPOSE: Operation((1,), fits.transposed, "{0:A}ᵀ", Binding.POWER, numpy="{0}.T"),
    Op.DET: Operation(
        (1,), fits.scalar_after(fits.square), "|{0}|", numpy="np.linalg.det({0})", words="det"
    ),
    Op.TRACE: Operation(
        (1,), fits.scalar_after(fits.square), "Tr({0})", numpy="np.trace({0})", words="tr Tr trace"
    ),
    Op.RANK: Operation(
        (1,), fits.measure, "rank({0})", numpy="np.linalg.matrix_rank({0})", words="rank rk"
    ),
    # The root of the sum of the squared entries: Euclidean for a vector, Frobenius for a matrix.
    Op.NORM: Operation((1,), fits.measure, "‖{0}‖", numpy="np.linalg.norm({0})"),
    Op.HADAMARD: Operation((2,), fits.alike, "{0:W} ⊙ {1:W}", Binding.PREFIX, numpy="({0} * {1})"),
    Op.KRONECKER: Operation(
        (2,),
        fits.kronecker,
        "{0:W} ⊗ {1:W}",
        Binding.PREFIX,
        numpy="np.kron({0}, {1})",
    ),
    Op.VEC: Operation(
        (1,),
        fits.vec,
        "vec({0})",
        numpy="np.reshape({0}, (-1, 1), order='F')",
        words="vec",
    ),
    Op.DIAG: Operation((1,), fits.diag, "diag({0})", numpy="np.diagflat({0})", words="diag Diag"),
    Op.DIAGONAL: Operation((1,), fits.diagonal, "diag({0})", numpy="np.diag({0})[:, None]"),
    # Blocks in reading order; the data is how many stand in a row.
    Op.BLOCK: Operation(None, fits.block),
    # Indices start at 1, and an entry out of range is undefined. `row` is 1×M. `stack` is the
    # matrix whose rows are its body at 1, 2, ... up to the size in its data. So a function applied
    # to each entry is a `stack` over i of the transpose of a `stack` over j.
    Op.ENTRY: Operation((2, 3), fits.entry),
    Op.ROW: Operation(
        (2,),
        fits.row,
        "{0:A}[{1}, :]",
        numpy="{0}[[round({1}) - 1], :]",
    ),
    Op.STACK: Operation((2,), fits.stack, "({1}){0:_}", binds=True),
    Op.DELTA: Operation((2,), fits.scalars, "δ({0}, {1})", numpy="float({0} == {1})"),
    # The i-th pair of a symmetric matrix. The vectors are orthonormal; their order and signs are
    # unspecified, but move continuously with the matrix.
    Op.EIGENVALUE: Operation(
        (2,), fits.scalar_after(fits.eigenvector), "λ{1:_}({0})", numpy="eigenpair({0}, {1})[0]"
    ),
    Op.EIGENVECTOR: Operation(
        (2,), fits.eigenvector, "u{1:_}({0})", numpy="eigenpair({0}, {1})[1]"
    ),
    # The i-th largest, of as many as the matrix's shorter side.
    Op.SINGULAR_VALUE: Operation(
        (2,),
        fits.scalar_after(fits.first),
        "σ{1:_}({0})",
        numpy="np.linalg.svd(np.atleast_2d({0}))[1][round({1}) - 1]",
    ),
    # Functions.
    Op.SIN: _function(
        "sin",
        "np.sin",
        words="sin",
        nature=Nature.ODD | Nature.OF_VECTORS,
        inverse=Op.ARCSIN,
        sympy="sin",
    ),
    Op.COS: _function(
        "cos", "np.cos", words="cos", nature=Nature.OF_VECTORS, inverse=Op.ARCCOS, sympy="cos"
    ),
    Op.TAN: _function(
        "tan", "np.tan", words="tan", nature=Nature.ODD, inverse=Op.ARCTAN, sympy="tan"
    ),
    Op.ARCSIN: _function("arcsin", "np.arcsin", words="arcsin", nature=Nature.ODD, sympy="asin"),
    Op.ARCCOS: _function("arccos", "np.arccos", words="arccos", sympy="acos"),
    Op.ARCTAN: _function("arctan", "np.arctan", words="arctan", nature=_SIGMOID, sympy="atan"),
    Op.SINH: _function(
        "sinh", "np.sinh", words="sinh", nature=_SIGMOID, inverse=Op.ARSINH, sympy="sinh"
    ),
    Op.COSH: _function("cosh", "np.cosh", words="cosh", inverse=Op.ARCOSH, sympy="cosh"),
    Op.TANH: _function(
        "tanh",
        "np.tanh",
        words="tanh",
        nature=_SIGMOID | Nature.OF_ARRAYS,
        inverse=Op.ARTANH,
        sympy="tanh",
    ),
    Op.ARSINH: _function(
        "arsinh", "np.arcsinh", words="arsinh arcsinh", nature=_SIGMOID, sympy="asinh"
    ),
    Op.ARCOSH: _function("arcosh", "np.arccosh", words="arcosh arccosh"),
    Op.ARTANH: _function(
        "artanh", "np.arctanh", words="artanh arctanh atanh", nature=Nature.ODD, sympy="atanh"
    ),
    Op.LN: _function(
        "ln", "np.log", words="ln log", nature=Nature.RISING | Nature.OF_VECTORS, sympy="log"
    ),
    Op.SIGN: _function("sign", "np.sign", words="sign sgn", nature=Nature.OF_ARRAYS),
    Op.FLOOR: _function("floor", "np.floor", words="floor", nature=Nature.OF_ARRAYS),
    Op.EXP: Operation(
        (1,),
        fits.square,
        "exp({0})",
        words="exp",
        nature=Nature.RISING | Nature.OF_VECTORS,
        inverse=Op.LN,
        sympy="exp",
    ),
    Op.ABS: _function("abs", "abs", words="abs", nature=Nature.OF_ARRAYS),
    Op.ERF: _function(
        "erf",
        "math.erf",
        words="erf",
        nature=_SIGMOID | Nature.OF_VECTORS,
        inverse=Op.ERFINV,
        sympy="erf",
    ),
    Op.ERFINV: _function("erf⁻¹", "float(mpmath.erfinv({0}))", nature=Nature.ODD),
    # The exponential integral, as a principal value.
    Op.EI: _function("Ei", "float(mpmath.ei({0}))", words="Ei"),
    Op.GAMMA: _function("Γ", "math.gamma", words="Γ"),
    Op.DIGAMMA: _function("ψ", "float(mpmath.digamma({0}))", words="ψ Ψ digamma"),
    # An order n ≥ 0, and a point: the n-th derivative of `digamma`.
    Op.POLYGAMMA: _function("ψ", "float(mpmath.psi(round({0}), {1}))", 2),
    # γ(s, x) = ∫₀ˣ tˢ⁻¹ e⁻ᵗ dt and B(x, a, b) = ∫₀ˣ tᵃ⁻¹ (1 − t)ᵇ⁻¹ dt. Neither is regularised.
    Op.LOWER_GAMMA: _function("γ", "float(mpmath.gammainc({0}, 0, {1}))", 2),
    Op.LOWER_BETA: _function("B", "float(mpmath.betainc({1}, {2}, 0, {0}))", 3),
    # Of a whole number from −1 on.
    Op.DOUBLE_FACTORIAL: Operation(
        (1,), fits.scalars, "{0:A}!!", Binding.POWER, numpy="math.prod(range(round({0}), 0, -2))"
    ),
    Op.BINOMIAL: _function("binom", "float(mpmath.binomial({0}, {1}))", 2),
    Op.MIN: _function("min", "min", 2),
    Op.MAX: _function("max", "max", 2),
    # A point, a mean and a positive definite covariance.
    Op.NORMAL: Operation((3,), fits.normal, "𝒩({0} | {1}, {2})", numpy="normal({0}, {1}, {2})"),
    Op.CONJUGATE: Operation((1,), fits.alike, "conj({0})"),
    Op.REAL_PART: Operation((1,), fits.alike, "Re({0})"),
    Op.IMAGINARY_PART: Operation((1,), fits.alike, "Im({0})"),
    # The second operand where the first, a relation, holds; else the third.
    Op.IF: Operation((3,), fits.choice, "({1} if {0}, else {2})", numpy="({1} if {0} else {2})"),
    # Index, body, first, last. An empty range gives 0 or 1, and `last` may be `infinity`.
    Op.SUM: _big("Σ", fits.summed),
    Op.PRODUCT: _big("Π", fits.scalars),
    Op.MINIMUM: _big("min", fits.scalars),
    Op.MAXIMUM: _big("max", fits.scalars),
    # A real variable of any shape, and the objective, which may be a `where`. What a statement
    # assumes of a free symbol of the same name is no constraint. The first two serve for min and
    # max as well, and may be nested; a joint `argmin` is over one vector. `argmin` = c says that c
    # is one of the points at which the least value is attained.
    Op.INFIMUM: _optimum("min", fits.scalar_after(fits.first)),
    Op.SUPREMUM: _optimum("max", fits.scalar_after(fits.first)),
    Op.ARGMIN: _optimum("argmin", fits.first),
    Op.ARGMAX: _optimum("argmax", fits.first),
    # A value, and relations without which it is undefined: the constraints of an optimum.
    Op.WHERE: Operation(None, fits.named, binding=Binding.RELATION),
    # Variable and body, over the variable's whole space; or a scalar between two limits.
    Op.INTEGRAL: Operation((2, 4), fits.integral, binding=Binding.PREFIX, binds=True),
    # Variable, body, point. The data is "+" or "-" for a limit from one side.
    Op.LIMIT: Operation((3,), fits.summed, binding=Binding.PREFIX, binds=True),
    # Variable, body, value: the body where the variable has that value.
    Op.AT: Operation((3,), fits.at, "[{1}]({0} = {2})", binds=True),
    # Body, and a `var` or an `entry` of one. Entries move independently, whatever is assumed of
    # the matrix. A gradient has its variable's shape; a Jacobian has a row for each output.
    Op.DERIVATIVE: Operation((2,), fits.derivative, "∂/∂{1:A} {0:P}", Binding.PREFIX),
    # Relations. `≻` and `⪰` say that left − right is symmetric and positive (semi)definite.
    Op.EQUAL: _relation(Op.EQUAL, fits.alike, numpy="np.allclose({0}, {1})"),
    Op.UNEQUAL: _relation(Op.UNEQUAL, fits.alike, numpy="(not np.allclose({0}, {1}))"),
    Op.LESS: _relation(Op.LESS, fits.scalars, numpy="{0} < {1}"),
    Op.AT_MOST: _relation(Op.AT_MOST, fits.scalars, numpy="{0} <= {1}"),
    Op.DEFINITE: _relation(Op.DEFINITE, fits.ordered),
    Op.SEMIDEFINITE: _relation(Op.SEMIDEFINITE, fits.ordered),
    # Two sides, then `var`s: the ratio (not zero), or the difference, does not depend on those.
    Op.PROPORTIONAL: Operation(
        None, fits.up_to_constant, "{0} ∝ {1}", Binding.RELATION, is_relation=True
    ),
    Op.UP_TO_CONSTANT: Operation(
        None, fits.up_to_constant, "{0} = {1} + const", Binding.RELATION, is_relation=True
    ),
    # Two sides, a scalar gauge, a `var` and the point that it goes to, which may be ±∞: the
    # difference over the gauge stays bounded, or vanishes. The variable is free, and comes from
    # wherever the assumptions allow it to be. A vector goes to its point along straight lines.
    Op.BIG_O: _to_order("O"),
    Op.LITTLE_O: _to_order("o"),
    # Variable and body. `convex` may add a modulus of strong convexity, and `smooth` adds a
    # Lipschitz constant of the gradient, as `lipschitz` does of the body. A negated body is
    # concave, or decreasing; the data may be "strictly". As an assumption the body must be
    # ±f(variable), for an arbitrary function f, or ±f(indices, variable) for all of a family. As a
    # claim it is any scalar, or a `where` that gives its domain.
    Op.CONVEX: _property((2, 3), fits.scalar_after(fits.first)),
    Op.INCREASING: _property((2,), fits.scalars),
    Op.SMOOTH: _property((3,), fits.scalar_after(fits.first)),
    Op.LIPSCHITZ: _property((3,), fits.scalar_after(fits.first)),
    # Index, relation, first, last.
    Op.FORALL: Operation(
        (4,), fits.scalars, "{1} for {0} = {2}..{3}", Binding.RELATION, binds=True, is_relation=True
    ),
}


def with_nature(nature: Nature) -> frozenset[Op]:
    return frozenset(op for op, each in OPERATIONS.items() if nature in each.nature)
