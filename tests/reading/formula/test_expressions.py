import pytest

from tests.reading.spelling import outline, without_brackets
from verifier.reading import parse_expression
from verifier.reading.syntax import Kind


@pytest.mark.parametrize(
    ("latex", "tree"),
    [
        ("a - b + c", "sum(a, negative(b), c)"),
        ("-x^2", "negative(power(x, 2))"),
        ("a -- b", "sum(a, negative(negative(b)))"),
        (r"a \cdot -b", "times(a, negative(b))"),
        ("x^23", "juxtaposed(power(x, 2), 3)"),
        (r"\frac12 3", "juxtaposed(fraction(1, 2), 3)"),
        ("x^T_n", "transpose(subscript(x, n))"),
        ("A^{-T}", "power(transpose(A), negative(1))"),
        ("x^{(i)T}", "transpose(power(x, group(i)))"),
        ("e^{-aT}", "power(e, negative(juxtaposed(a, T)))"),
        ("2^T", "power(2, T)"),
        ("x'_i", "subscript(accent(x), i)"),
        ("f(x)^2", "juxtaposed(f, power(group(x), 2))"),
        ("A_{ij}", "subscript(A, juxtaposed(i, j))"),
        (r"\Phi_{n,:}", "subscript(Φ, n, :)"),
        (r"\theta^{old}", "power(θ, old)"),
        (r"\lambda_{\max}", "subscript(λ, max)"),
        ("K_{**}", "subscript(K, juxtaposed(*, *))"),
        (r"\mathbb R^{N \times M}", "power(R:bb, times(N, M))"),
        (r"\mathcal N + \mathrm{E} + \mathbf 0", "sum(N:cal, E:roman, 0:bold)"),
        (r"\sqrt[3]{x}", "root(x, 3)"),
        (r"\|x\|_2^2", "power(norm(x, 2), 2)"),
        (r"\binom{n}{k} k!", "juxtaposed(binomial(n, k), factorial(k))"),
        (r"\sin^2 x", "power(sin(x, _), 2)"),
        (r"\log_2 n", "log(n, 2)"),
        (r"\sum^T_{t=1} x", "sum(x, relation(t, 1), T)"),
        (r"\lim_{a \to 0^+} a", "lim(a, relation(a, power(0, +)), _)"),
        (r"\int_0^1 x + 1 \, dx", "integral(sum(x, 1), 0, 1, x)"),
        (r"\int z \, d(z + m)", "integral(z, _, _, group(sum(z, m)))"),
        (r"\int d(z + m) dz", "integral(juxtaposed(d, group(sum(z, m))), _, _, z)"),
        ("2^3^2", "power(2, power(3, 2))"),
        ("{2^3}^2", "power(power(2, 3), 2)"),
        ("2^{3^2}", "power(2, power(3, 2))"),
        (r"\int dx", "integral(1, _, _, x)"),
        (r"\int c d x \, \mathrm dx", "integral(juxtaposed(c, d, x), _, _, x)"),
        (r"\frac{\partial f}{\partial \sigma^2}", "derivative(f, power(σ, 2))"),
        (r"\frac{\partial^2 f}{\partial \sigma^2}", "derivative(f, σ, σ)"),
        (r"\frac{d}{d + 1}", "fraction(d, sum(d, 1))"),
        (r"\frac{d_1}{d_2}", "fraction(subscript(d, 1), subscript(d, 2))"),
        (r"\nabla \nabla E", "derivative(E, _, _)"),
        (r"\left. f \right|_{x=0}", "evaluated(f, relation(x, 0), _)"),
        ("[F]_a^b", "evaluated(F, a, b)"),
        ("[A]_{i}^2", "power(subscript(group(A), i), 2)"),
        (r"\big| |A| \big|", "bars(bars(A))"),
        ("||a| - |b||", "bars(sum(bars(a), negative(bars(b))))"),
        ("|A||B|", "juxtaposed(bars(A), bars(B))"),
        ("E[|x| | y]", "juxtaposed(E, group(bars(x), y))"),
        ("axby", "juxtaposed(a, x, b, y)"),
        ("softmax(z)", "juxtaposed(softmax, group(z))"),
        (r"\begin{vmatrix} a & b \\ c & d \end{vmatrix}", "bars(matrix(row(a, b), row(c, d)))"),
        (
            r"\begin{cases} 1, & \text{if } x > 0 \\ 0 & \text{otherwise}. \end{cases}",
            "cases(row(1, relation(x, 0)), row(0, _))",
        ),
    ],
)
def test_trees(latex, tree):
    assert outline(parse_expression(latex)) == tree


@pytest.mark.parametrize(
    "spellings",
    [
        ["A^T", r"A^\top", r"A^{\mathrm{T}}", r"A^\intercal", r"A ^ \mathsf { T }", "Aᵀ"],
        [r"\mathbf x_i", r"\bm{x_i}", r"{\bf x}_i", r"\textbf{x}_i", r"\vec{x}_{i}", "𝐱ᵢ"],
        [r"\mathbf A \mathbf B^T", r"\mathbf{AB}^T"],
        [r"\mathbf A \mathbf x + b", r"\textbf{Ax} + b", r"\bf{Ax} + b"],
        [r"\mathcal N(x)", r"\cal N(x)", r"{\cal N}(x)", r"\cal{N}(x)"],
        [r"\mathbf x - 2\mathbf y", r"\bm{x-2y}"],
        [r"\hat x_i", r"\hat{x_i}", r"\widehat{x}_i", "x̂_i"],
        [r"\|x\|", "||x||", r"\left|\left| x \right|\right|", r"\lVert x \rVert", r"\norm{x}"],
        ["|x|", r"\lvert x \rvert", r"\Bigl| x \Bigr|", r"\abs{x}", r"\mid x \mid"],
        ["p(x|y)", r"p(x \mid y)", r"p\left(x \middle| y\right)", r"p(x \lvert y)"],
        ["p(x|y)", r"p(x \left| y \right.)", r"p \left ( x ~ | ~ y \right )", "p（x｜y）"],
        [r"\mathrm{KL}(p \| q)", "KL(p||q)", r"\operatorname{KL}(p \parallel q)"],
        [r"\operatorname{Tr}(A)", r"\mathrm{tr}(A)", r"\text{Tr}(A)", "tr(A)", r"\Tr(A)"],
        [r"r \cos \theta", r"rcos\theta"],
        [r"m \operatorname{Bin}(m|N)", "mBin(m|N)"],
        [r"\operatorname{var}[x]", "var[x]", r"\text{var}[x]", r"{\rm var}[x]"],
        [r"a + \text{const}", "a + const", r"a + \mathrm{const.}", r"a + \text{ constant}"],
        [r"\operatorname*{argmax}_w f", r"\arg\max_w f", r"\underset{w}{\text{arg max}} f"],
        [r"\frac{a}{b}", r"\dfrac ab", r"{a \over b}"],
        [r"\int f \, dx", r"\int f \mathrm{d}x", r"\int dx \, f", r"\int f \text{d}x"],
        [r"\int \frac{1}{x} dx", r"\int \frac{dx}{x}"],
        [r"\int \int f \, dx \, dy", r"\iint f \, dx \, dy", r"\int f dx dy"],
        [
            r"\frac{dy}{dx}",
            r"\frac{d}{dx} y",
            "dy/dx",
            r"\frac{\mathrm dy}{\mathrm dx}",
            r"\dv{y}{x}",
        ],
        [
            r"\frac{\partial f}{\partial x}",
            r"\partial_x f",
            r"(\partial/\partial x) f",
            r"\pdv{x} f",
        ],
        [r"\frac{\partial^2 f}{\partial x \partial y}", r"\partial^2 f/\partial x\partial y"],
        [r"\frac{\partial^2 f}{\partial x \partial y}", r"\pdv{f}{x}{y}"],
        [r"\frac{\partial f}{\partial x}", r"\frac{\delta f}{\delta x}"],
        [r"\sum_{i=1}^n x", r"\Sigma_{i=1}^n x", r"\sum\limits^n_{i=1} x"],
        [r"2 \|x\|", r"2 \parallel x \parallel"],
        ["A^T B", r"{}^t\!A B", r"{}^{\mathrm t} A B", r"A^{\mathrm t} B"],
        ["{x^{(i)}}^T {x^{(i)}}^2", "x^{(i)^T} x^{(i)^2}", "x^{(i)T} x^{(i)2}"],
        ["{A^{-1}}^T {A^T}^{-1}", "A^{-1^T} A^{T^{-1}}"],
        [r"\lim_{t \to 0^+} t", r"\lim_{t \downarrow 0} t"],
        [r"\mathrm{RSS} / n", "RSS/n"],
        ["A^{-1} b", "A^-1 b"],
        [r"a \cdot b", "a.b", "a . b"],
        [r"\exp{-x}", r"\exp^{-x}"],
        [r"\int f dx", r"\int f \text{dx}", r"\int f \partial x", r"\int f d(x)"],
        [r"\mathbb E_x [y]", r"\underset{x}{\mathbb E} [y]"],
        [r"\tilde x", r"\overset{\sim}{x}"],
        ["(x)", r"\left\(x\right\)", r"\mleft(x\mright)", r"\bbox[yellow]{(x)}"],
        [r"\Tr A", r"tr\,A"],
        [r"\nabla f", r"\triangledown f", "∇f"],
        [r"\arcsin x", r"\sin^{-1} x"],
        [r"\langle x, y \rangle", "<x, y>", r"\left< x, y \right>"],
        ["1000", r"1\,000", "1{,}000", "1 0 0 0", "1e3"],
        ["0.001", ".001", "1e-3"],
        [r"a - b \times \alpha^2", "a − b × α²", "ａ－b\u00a0×\u200bα^２"],
        [r"1, \dots, N", r"1,\ldots,N", "1, ..., N", "1,…,N", r"1, \cdot\cdot\cdot, N"],
        [r"a + b", r"\underbrace{a + b}_{=c}", r"{\color{red} a} + \textcolor{blue}{b}"],
        [r"a + b", r"\boxed{a \phantom{xx} + b}", r"\displaystyle a \; + \hspace{1mm} b"],
        [
            r"\begin{pmatrix} a \\ b \end{pmatrix}",
            r"\begin{bmatrix} a \\[2pt] b \\ \end{bmatrix}",
            r"\left[ \begin{array}{c} a \\ b \end{array} \right]",
        ],
    ],
)
def test_spellings_of_one_expression_give_one_tree(spellings):
    first, *others = map(parse_expression, spellings)
    assert first.kind is not Kind.UNREADABLE
    assert others == [first] * len(others)


@pytest.mark.parametrize(
    ("written", "meant", "not_meant"),
    [
        (r"\ln xy", r"\ln(xy)", r"(\ln x) y"),
        (r"\cos a \cos b", r"(\cos a)(\cos b)", r"\cos(a \cos b)"),
        (r"\cos a (b + c)", r"(\cos a)(b + c)", r"\cos(a (b + c))"),
        (r"\ln(x) y", r"(\ln x) y", r"\ln(xy)"),
        (r"\ln|A| B", r"(\ln|A|) B", r"\ln(|A| B)"),
        (r"\exp\{a\}(b)", r"(\exp\{a\}) b", r"\exp(\{a\} b)"),
        (r"\ln p(x|y)", r"\ln(p(x|y))", r"(\ln p)(x|y)"),
        (r"\ln(x)^2", r"(\ln x)^2", r"\ln(x^2)"),
        (r"\ln(2\pi)^{D/2}", r"\ln((2\pi)^{D/2})", r"(\ln(2\pi))^{D/2}"),
        (r"\operatorname{Tr}(AB)^2", r"(\Tr(AB))^2", r"\Tr((AB)^2)"),
        (r"\Tr(A - B)^T C", r"\Tr((A - B)^T C)", r"(\Tr(A - B))^T C"),
        (r"\ln a \sum_i x_i", r"(\ln a)(\sum_i x_i)", r"\ln(a \sum_i x_i)"),
        (r"\ln \frac1N \sum_i x_i", r"\ln(\frac1N \sum_i x_i)", r"(\ln \frac1N)(\sum_i x_i)"),
        (r"\sin x / x", r"\frac{\sin x}{x}", r"\sin(x / x)"),
        (r"\sum_i x_i + b", r"(\sum_i x_i) + b", r"\sum_i (x_i + b)"),
        (r"\prod_i a_i \prod_j b_j", r"(\prod_i a_i)(\prod_j b_j)", r"\prod_i (a_i \prod_j b_j)"),
        (
            r"\prod_i a_i \prod_j b_{ij}",
            r"\prod_i ((a_i)(\prod_j b_{ij}))",
            r"(\prod_i a_i) \prod_j b_{ij}",
        ),
        (r"\frac{d}{dx} f g + h", r"(\frac{d}{dx} (f g)) + h", r"\frac{d}{dx} (f g + h)"),
        (r"\frac{d}{dx}(x^2) g", r"(\frac{d}{dx} x^2) g", r"\frac{d}{dx} (x^2 g)"),
        (r"\nabla f (\nabla g)^T", r"(\nabla f) (\nabla g)^T", r"\nabla (f (\nabla g)^T)"),
        (r"\nabla f(x)^T v", r"(\nabla f(x))^T v", r"\nabla (f(x)^T v)"),
        (r"x^2/2\sigma^2", r"\frac{x^2}{2\sigma^2}", r"\frac{x^2}{2} \sigma^2"),
        (r"1/N\sum x", r"\frac1N \sum x", r"\frac{1}{N \sum x}"),
        (r"1/2 \, z", r"\frac12 z", r"\frac{1}{2z}"),
        (r"1/2 x^T x", r"\frac12 x^T x", r"\frac{1}{2 x^T x}"),
        (r"\lambda/2 \|w\|^2", r"\frac{\lambda}{2} \|w\|^2", r"\frac{\lambda}{2 \|w\|^2}"),
        (r"\beta/2 (t - y)", r"\frac{\beta}{2} (t - y)", r"\frac{\beta}{2 (t - y)}"),
        (r"1/\sqrt2 e^x", r"\frac{1}{\sqrt2} e^x", r"\frac{1}{\sqrt2 e^x}"),
        (r"exp{-a + b} c", r"\exp(-a + b) c", r"\exp(-a) + b c"),
        (r"\ln{x} y", r"(\ln x) y", r"\ln(x y)"),
        (r"\ln{x}^2", r"\ln(x^2)", r"(\ln x)^2"),
        (r"\sum_i {a_i + b_i}", r"\sum_i (a_i + b_i)", r"(\sum_i a_i) + b_i"),
        (r"1/2\pi", r"\frac{1}{2\pi}", r"\frac12 \pi"),
    ],
)
def test_operators_reach_as_far_as_people_mean(written, meant, not_meant):
    assert without_brackets(written) == without_brackets(meant)
    assert without_brackets(written) != without_brackets(not_meant)


@pytest.mark.parametrize(
    ("latex", "token"),
    [
        (r"\mystery{x} + 1", r"`\mystery`"),
        ("(a + b", "`(`"),
        ("a + b)", "`)`"),
        ("(a + b]", "`]`"),
        ("{a + b", "`{`"),
        ("a +", "`+`"),
        (r"\frac{a}", r"`\frac`"),
        (r"\int f", r"`\int`"),
        (r"\frac{d^n f}{dx^n}", "order"),
        (r"x + \text{terms without } w", "terms without"),
        ("a. b", "`.`"),
        ("a/b c", "`c`"),
        (r"p {}_nF_k", "before its symbol"),
        (r"\square + 1", "∎"),
        (r"\ln a / b", "`/`"),
        (r"\ln(1 + x)^2", "squared"),
        (r"x^2 + x \Big|_0^1", "`|`"),
        ("2e-1", "`e`"),
        (r"\begin{tabular} a \end{tabular}", "`tabular`"),
    ],
)
def test_what_cannot_be_read_for_sure_is_refused_by_name(latex, token):
    node = parse_expression(latex)
    assert node.kind is Kind.UNREADABLE
    assert token in node.text


def test_a_span_has_its_font_command_and_its_sign():
    latex = r"\mathbf{x}_i^T - \frac{a}{b}"
    terms = parse_expression(latex).args
    assert [latex[slice(*term.span)] for term in terms] == [r"\mathbf{x}_i^T", r"- \frac{a}{b}"]
