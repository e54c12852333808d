"""The functions and distributions that every document may use without defining them."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from verifier.reading import parse_expression
from verifier.reading.syntax import Node
from verifier.terms import OPERATIONS


class Rival(NamedTuple):
    """Another meaning that authors give to the last parameter of a distribution."""

    usual: str
    other: str
    formula: str
    """The usual parameter, if `v` is the other."""


class Builtin(NamedTuple):
    parameters: str
    """A letter for each argument; a distribution's first is its point, whose length is `D`."""
    formula: str
    support: tuple[str, str] | None = None
    """`None` for a vector or a matrix."""
    positive: str = ""
    """The parameters that must be positive."""
    mean: str = ""
    variance: str = ""
    discrete: bool = False
    rival: Rival | None = None
    entry: tuple[str, ...] = ()
    """The distribution of the k-th entry of its point: a name, and the parameters."""
    whole: str = ""
    """The parameters that count something."""
    below_one: str = ""
    log_determinant: str = ""
    """The mean of that of its point."""
    has_a_list: bool = False
    """Whether its last parameter is a vector of positive numbers."""


_LINE, _HALF_LINE, _UNIT = (r"-\infty", r"\infty"), ("0", r"\infty"), ("0", "1")
_SCALE = Rival("rate", "scale", "1/v")
DEVIATION = Rival("variance", "standard deviation", "v^2")
_TOTAL = r"(\sum_{j=1}^D (a)_j)"
_NORMALISER = r"\frac{\Gamma(n/2 + D/2)}{\Gamma(n/2)}"
_BETA = r"\frac{\Gamma(a) \Gamma(b)}{\Gamma(a+b)}"

# fmt: off
_LAWS = {
    "Bern Bernoulli Ber": Builtin(
        "xm", "m^x (1-m)^{1-x}", _UNIT, "m", "m", "m - m^2", True, below_one="m"),
    "Bin Binomial Binom": Builtin(
        "xnm", r"\binom{n}{x} m^x (1-m)^{n-x}", ("0", "n"), "m", "n m", "n m - n m^2", True,
        whole="n", below_one="m"),
    "Poisson Poiss Pois Poi Po": Builtin(
        "xm", r"\frac{m^x \exp(-m)}{x!}", _HALF_LINE, "m", "m", "m", True),
    "Geom Geo Geometric": Builtin(
        "xm", r"(1-m)^{x-1} m", ("1", r"\infty"), "m", "1/m", "(1-m)/m^2", True, below_one="m"),
    "Cat Categorical": Builtin(
        "xm", "(m)_x", ("1", "K"), discrete=True, has_a_list=True),
    "Mult Multinomial": Builtin(
        "xna", r"n! \prod_{j=1}^D \frac{(a)_j^{(x)_j}}{\Gamma((x)_j + 1)}", None, "", "n a",
        discrete=True, entry=("Bin", "n", "(a)_k"), whole="n", has_a_list=True),
    "U 𝒰 Uniform Unif": Builtin(
        "xab", r"\frac{1}{b-a}", ("a", "b"), "", "(a+b)/2", "(b-a)^2/12"),
    "Exp Exponential Expon": Builtin(
        "xl", r"l \exp(-l x)", _HALF_LINE, "xl", "1/l", "1/l^2", rival=_SCALE),
    "Gam Gamma Ga": Builtin(
        "xab", r"\frac{b^a}{\Gamma(a)} x^{a-1} \exp(-b x)", _HALF_LINE, "xab", "a/b", "a/b^2",
        rival=_SCALE),
    "IG InvGamma InvGam Inv-Gamma": Builtin(
        "xab", r"\frac{b^a}{\Gamma(a)} x^{-a-1} \exp(-b/x)", _HALF_LINE, "xab"),
    "χ² ChiSq": Builtin(
        "xn", r"\frac{x^{n/2-1} \exp(-x/2)}{2^{n/2} \Gamma(n/2)}", _HALF_LINE, "xn", "n", "2n"),
    "Beta Bet Be": Builtin(
        "xab", r"\frac{\Gamma(a+b)}{\Gamma(a) \Gamma(b)} x^{a-1} (1-x)^{b-1}", _UNIT, "xab",
        r"\frac{a}{a+b}", r"\frac{a b}{(a+b)^2 (a+b+1)}"),
    "Dir Dirichlet": Builtin(
        "xa", rf"\Gamma{_TOTAL} \prod_{{j=1}}^D \frac{{(x)_j^{{(a)_j - 1}}}}{{\Gamma((a)_j)}}",
        None, "", rf"a / {_TOTAL}", entry=("Beta", "(a)_k", rf"{_TOTAL} - (a)_k"),
        has_a_list=True),
    "Lap Laplace": Builtin(
        "xmb", r"\frac{1}{2b} \exp(-|x-m|/b)", _LINE, "b", "m", "2b^2"),
    "LN LogNormal Lognormal LogN log-normal lognormal": Builtin(
        "xmv", r"\frac{\exp(-(\ln x - m)^2/(2v))}{x \sqrt{2 \pi v}}", _HALF_LINE, "xv",
        r"\exp(m + v/2)", r"\exp(2m + 2v) - \exp(2m + v)", rival=DEVIATION),
    "Cauchy": Builtin(
        "xmb", r"\frac{b}{\pi \cdot (b^2 + (x-m)^2)}", _LINE, "b"),
    "St": Builtin(
        "xmln", rf"{_NORMALISER} \frac{{\sqrt{{|l|}}}}{{(\pi n)^{{D/2}}}}"
        r"(1 + \langle x-m, l \cdot (x-m) \rangle / n)^{-n/2 - D/2}", _LINE, "ln"),
    "𝒲 Wishart Wi": Builtin(
        "xwn", r"\frac{|x|^{(n-D-1)/2} \exp(-\operatorname{tr}(w^{-1} x)/2)}{|w|^{n/2} 2^{n D/2}"
        r"\pi^{D \cdot (D-1)/4} \prod_{j=1}^D \Gamma((n+1-j)/2)}", None, "xwn", "n w",
        log_determinant=r"\sum_{j=1}^D \psi((n+1-j)/2) + D \ln 2 + \ln \det(w)"),
    "MN MatrixNormal": Builtin(
        "xmuv", r"\frac{\exp(-\operatorname{tr}(v^{-1} \cdot (x-m)^T u^{-1} \cdot (x-m))/2)}"
        r"{\sqrt{\det(2 \pi v)^{\operatorname{tr}(u^{-1} u)}"
        r"\det(u)^{\operatorname{tr}(v^{-1} v)}}}", None, "uv", "m"),
    "Gumbel": Builtin(
        "xmb", r"\frac{\exp(-(x-m)/b - \exp(-(x-m)/b))}{b}", _LINE, "b"),
    "VM vonMises": Builtin(
        "xam", r"\frac{\exp(m \cos(x-a))}{\int_0^{2\pi} \exp(m \cos t) dt}", ("0", r"2\pi"), "m"),
}
# fmt: on
DISTRIBUTIONS = {name: law for names, law in _LAWS.items() for name in names.split()}

_BETA_FUNCTION = Builtin("ab", _BETA)
_SIGMOID = Builtin("a", r"\frac{1}{1 + \exp(-a)}")

FUNCTIONS: dict[str, Builtin] = {
    **dict.fromkeys(("σ", "sigmoid", "sigm"), _SIGMOID),
    **dict.fromkeys(("B", "Beta"), _BETA_FUNCTION),
    "Φ": Builtin("a", r"\frac{1}{2} \left( 1 + \operatorname{erf}(a / \sqrt{2}) \right)"),
    "φ": Builtin("a", r"\frac{\exp(-a^2 / 2)}{\sqrt{2 \pi}}"),
    "erfc": Builtin("a", r"1 - \operatorname{erf}(a)"),
    "logit": Builtin("a", r"\ln \frac{a}{1-a}"),
    "softplus": Builtin("a", r"\ln(1 + \exp(a))"),
    **dict.fromkeys(("ReLU", "relu"), Builtin("a", r"\max(a, 0)")),
    "sec": Builtin("a", r"\frac{1}{\cos a}"),
    "csc": Builtin("a", r"\frac{1}{\sin a}"),
    "cot": Builtin("a", r"\frac{\cos a}{\sin a}"),
    "sech": Builtin("a", r"\frac{1}{\cosh a}"),
    "csch": Builtin("a", r"\frac{1}{\sinh a}"),
    "coth": Builtin("a", r"\frac{\cosh a}{\sinh a}"),
    **dict.fromkeys(("GELU", "GeLU", "gelu"), Builtin("a", r"a \cdot \Phi(a)")),
    **dict.fromkeys(("SiLU", "silu", "swish", "Swish"), Builtin("a", r"\frac{a}{1 + \exp(-a)}")),
    **dict.fromkeys(("logistic", "expit", "Sigmoid"), _SIGMOID),
    "probit": Builtin("a", r"\Phi^{-1}(a)"),
    "NG": Builtin(
        "xymlab",
        r"\sqrt{|y l/(2 \pi)|} \exp(-y \langle x-m, l \cdot (x-m) \rangle / 2 - b y)"
        r"\frac{b^a y^{a-1}}{\Gamma(a)}",
        positive="ylab",
    ),
    "sqrt": Builtin("a", r"\sqrt{a}"),
}

OF_A_DIMENSION = {
    "Γ": Builtin("ap", r"\pi^{p \cdot (p-1)/4} \prod_{j=1}^p \Gamma(a - (j-1)/2)"),
    "ψ": Builtin("ap", r"\sum_{j=1}^p \psi(a - (j-1)/2)"),
}
"""The multivariate functions, whose last parameter is their subscript."""

_TOTAL_WEIGHT = r"\sum_{j=1}^D \exp((a)_j)"
_CENTRED = r"(a - \frac{1}{D} \mathbf{1} \sum_{j=1}^D (a)_j)"
_OF_VECTORS = {
    "softmax Softmax SoftMax softargmax": rf"\frac{{\exp(a)}}{{{_TOTAL_WEIGHT}}}",
    "logsumexp LogSumExp LSE lse": rf"\ln({_TOTAL_WEIGHT})",
    "logsoftmax LogSoftmax": rf"a - \mathbf{{1}} \ln({_TOTAL_WEIGHT})",
    "LayerNorm layernorm": rf"\frac{{\sqrt{{D}} \cdot {_CENTRED}}}{{\|{_CENTRED}\|}}",
    "RMSNorm": r"\frac{\sqrt{D} \cdot a}{\|a\|}",
    "max": r"\max_{j=1}^D (a)_j",
    "min": r"\min_{j=1}^D (a)_j",
    "sum": r"\sum_{j=1}^D (a)_j",
    "mean": r"\frac{1}{D} \sum_{j=1}^D (a)_j",
}
OF_VECTORS = {
    name: Builtin("a", text) for names, text in _OF_VECTORS.items() for name in names.split()
}
"""Functions of one vector, whose length is `D`."""

PRIMITIVES = {word: op for op, each in OPERATIONS.items() for word in each.words.split()}
"""The spellings of the term language's functions of one argument."""

COMPOUND_LAWS = {"NG": ("mlab", r"\mathrm{Normal}(m, (y \cdot l)^{-1})", r"\mathrm{Gam}(a, b)")}
"""Of two variables: the parameters, the law of the first given the second, y, and that of y."""

GAUSSIANS = frozenset({"𝒩", "N", "Normal", "Norm", "normal", "Gaussian", "MVN"})


@cache
def formula(latex: str) -> Node:
    return parse_expression(latex)
