"""A step that fails as it was read, but is right as it was meant, is not blamed."""

import re

import pytest

from tests.support import steps, verdicts

# fmt: off
DOUBTED = {
    "says of `K` something that is not modelled": (
        r"Take an $n \times n$ matrix $K$ whose cube is zero. So $$K^4 + K = K$$"),
    "`J` may have another meaning": (
        r"Let $$J(w) = \sum_n \ln p(v_n, h_n; w)$$ With only the $v_n$ seen,"
        r" $$J(w) = \sum_n \ln p(v_n; w) = \ln \prod_n p(v_n; w)$$"),
    "it may hold only under line 1": (
        r"Let $c > 0$. The load has grown so much that $u > 2 c$. $$\max(u, 2 c) + c = u + c$$"),
    "no word says that it is derived": (
        r"A wire of length $l > 0$ is bent into a rectangle, so $2 u + 2 v = l$."),
    "how `ε` is tied to the left side": (
        r"The reading $T$ is random. $$Var(T) = Var(a + \varepsilon) + 0$$"),
    "`ε` may be noise of mean zero": r"$$\mathbb E[c (a + \varepsilon)] = \mathbb E[c a]$$",
    "how `h` is tied to `u`": r"$$\prod_n p(t_n \mid u_n, w) = \prod_n p(t_n \mid h_n)$$",
    "spelled in two ways": (
        r"$$\mathbb E_{h \sim Q_{\phi(H \mid V)}}[\ln (q_\phi(h \mid v) p(h))]"
        r" = \mathbb E_Q[\ln q_\phi(h \mid v) + \ln p(h)]$$"),
    "summed over, and also stands outside": (
        r"$$\Big(\sum_i u_i\Big) v_i = \sum_i u_i v_i$$"),
    "the set that `d` belongs to": (
        r"Let $h$ be convex and $d \in \partial h(u)$, with $u, v, d \in \mathbb R^m$. So"
        r" $$h(u) + d^T (v - u) \le h(v) + d^T d$$"),
    "no formula was found for one of its densities": (
        r"Let $r > 0$. $$p(r \mid u) \propto p(r) p(u \mid r) \propto r^{m - 1} e^{-r u}$$"),
    "average `batch` is taken over": (
        r"$$M = \frac1m \sum_{j=1}^m u_j^2 + c = \mathbb E_\text{batch}[u^2] + c$$"),
    "with its parameters and without": (
        r"$$\sum_h p(v, h; w) = \sum_h q(h) \frac{p(v, h)}{q(h)}$$"),
    "`t r` may be one name": r"$$\frac{\partial \, t r(C D)}{\partial C} = D^T$$",
    "may stand for its matrix": r"So $$\det(\delta_{kl}) = 1$$",
    "`C` stands on one side only": (
        r"Let $C_{ij} = k(u_i, u_j)$. $$f = F F^T C^{-1} t = I t$$"),
    "as in the line before": (
        r"We find $$v^T v = \sum_{k,l} c_k c_l z_k^T z_l$$"
        r" $$\sum_k c_k (1 - v^T z_k) = \sum_k c_k - \sum_{k,l} c_k c_l z_k^T z_l$$"),
    "`Var` may no longer mean": (
        "> # One\n>\n> Let $p(x) = r e^{-r x}$ for $x > 0$, and $r > 0$."
        " So $$\\mathrm{Var}[X] = 1 / r^2$$\n>\n> # Another\n>\n> So $$\\mathrm{Var}[X] = r$$"),
    "not always equal": r"The order matters, so $$\sum_k a_k \ln b_k \ne \sum_k b_k \ln a_k$$",
    "marked with a value": r"$$G = c \underbrace{z^T z}_{=1} + b = c + b$$",
    "both a term and a factor": r"$$\ln \mathcal N(y \mid a, s^2) \propto -(y - a)^2$$",
    "averaged over its condition": (
        r"$$D(p(u, v) \| q(u, v)) = D(p(u) \| q(u)) + D(p(v | u) \| q(v | u))$$"),
    "which `k` is meant in `S`": (
        r"The surprise is defined as $S(X) = -\ln p_k$. So"
        r" $$\mathbb E[S(X)] = \sum_{k=1}^m p_k S(X)$$"),
    "line 3 bears on it": (
        r"We take it that $$p(g) = \sum_{j=1}^J p(h_j)$$ and likewise"
        r" $$p(g \mid d) = \sum_{j=1}^J p(h_j \mid d)$$"),
    "0 or 1 may be so in a special case": (
        r"Let $U$ be a random variable. If $u$ is above its range, $\Pr(U \le u) = 1$."
        r" If $u$ is below its range, $\Pr(U \le u) = 0$."),
    "where it converges": (
        r"Let $T \sim \mathrm{Exp}(r)$. Then $$M_T(s) = \frac{r}{r - s}$$"),
    "over the range of `T` alone": (
        r"Let $k > 1$ and $T \sim \mathrm{Gam}(k, r)$. So $$\arg\max_t f_T(t) = \frac{k-1}{r}$$"),
    "the discrete law of `D`": (
        r"Let $D$ be a discrete random variable with $D \sim \mathcal U(l, h)$. Then"
        r" $$\mathrm{Var}(D) = \frac{(h - l + 1)^2 - 1}{12}$$"),
    "how `z̄` is made": (
        r"Let $z_i \sim \mathcal N(m, v)$ for $i = 1, \dots, n$. Then"
        r" $$\mathrm E[(n \bar z)^2] = \mathrm E[\sum_{i=1}^n \sum_{j=1}^n z_i z_j]$$"),
    "taken for a number": (
        r"The model is $t = a + b x + \eta$, with $\eta_i \sim \mathcal N(0, s^2)$. So"
        r" $$\mathrm{Var}(t_i) = \mathrm{Var}(\eta_i)$$"),
    "how far its `/` reaches": (
        r"So $$r = \frac{k \cdot u / l \cdot v}{u / v} = \frac{k}{l}$$"),
    "one column": (
        r"Let $B = \begin{pmatrix} b_1 & b_2 \end{pmatrix}$ be a matrix. Then"
        r" $$\det(B^T B) = \det(b_1^T b_1 b_2^T b_2 - b_1^T b_2 b_2^T b_1)$$"),
    "true if R is positive definite": (
        r"Let $C$ be a positive definite matrix, and $R$ a symmetric $n \times n$ matrix."
        r" $$R C R = I \quad \Rightarrow \quad R = C^{-1/2}$$"),
    "an order of their ends": (
        r"Let $g(z) = \begin{cases} 1 & l \le z \le h \\ 0 & \text{otherwise} \end{cases}$. Then"
        r" $$\int_{-\infty}^{\infty} g(z) dz = h - l$$"),
    "was given a value, but may be random": (
        r"Here $s = 1$ stands for a success, which has the chance $q$. So $$\mathrm E[s] = q$$"),
    "one of the signs is right": (
        r"Let $k$ be an integer. Then $$\cos(k \pi) = \pm 1$$"),
    "a size that the equation before it lacks": (
        r"We need $$\frac{1}{w_j} \sum_i c_{ij} + \nu = 0$$ Hence $$\nu = -N$$"),
    "`SS` may be one name": r"So $$SS_j = u_j^2 + 1$$ and then $$SS_j' = 2 u_j$$",
    "written with its precision": (
        r"For $\tau > 0$ we have $$\ln \mathcal N(x \mid m, \tau) ="
        r" \frac12 \ln \tau - \frac12 \ln(2 \pi) - \frac{\tau}{2} (x - m)^2$$"),
    "set to a number, and not defined": (
        r"We seek a root of $V(b) = 0$. Plugging in yields $$V(0) = 3/4$$"),
    "only one entry": (
        r"We need $$\begin{pmatrix} s & 0 \\ 0 & t \end{pmatrix} ="
        r" \begin{pmatrix} a & 0 \\ b & c \end{pmatrix}"
        r" \begin{pmatrix} a & b \\ 0 & c \end{pmatrix}$$"
        r" Therefore $$c = -\frac{a b}{d}$$"),
    "`G` stands on one side only": (
        r"Let $y = X b + u$, with a vector $b$. The residual is $$r = (I - G) y = (I - X X^T) y$$"),
    "`v` may have another meaning": (
        r"Some put $$v = k u + g$$ Another school differs. It has $$v = k u + (1 - k) g$$"),
    "may say that it is not exact": r"Up to its sign, $$(a - b)^3 = (b - a)^3$$",
    "may be a cross product": r"Let $u$ and $v$ be vectors. So $$u \times v = -v \times u$$",
    "which variable the constant": (
        r"Up to a term that we cannot change, $$\sum_k a_k (a_k + b_k) = \sum_k a_k b_k$$"),
    "true if G is orthogonal": (
        r"Take a matrix $G$ which stretches nothing. $$v^T G^T G v + 1 = 1 + v^T v$$"),
    "`c` may have another meaning": (
        r"Let $$c = a + b \tag{1}$$ It is crude. People therefore like the following."
        r" $$c = a - b \tag{2}$$"),
    "the words around “if”": r"Note that if the tank is empty, $$(a + b) c + a = a c + a$$",
    "the words around “vanish”": r"Mixed terms vanish, so $$(a + b)^2 = a^2 + b^2$$",
    "worked out at values": r"Let $0 < r < 1$. A test gives $$h = r (1 - r) = 0.21$$",
    "its best value": r"Let $s > 0$. $$P \le e^{s^2 - 2 s t} = e^{-t^2}$$",
    "nothing is said of how `g`": r"$$\sum_{i=1}^t E[g_i^2] a_i = E[g_t^2] \sum_{i=1}^t a_i$$",
    "which events are exclusive": r"Disjoint events obey $$P(A \cup B) = P(A) + P(B)$$",
    "unroll a recurrence": r"$$r = \sum_{t=1}^n c u_t = \sum_{t=1}^n c^{t + 1} u_0$$",
    "how far its angle": r"$$\cos w a \cos w b + \sin w a \sin w b = \cos w (a - b)$$",
    "true if p + q = 1": r"$$m = \frac{2 p}{(1 - q)^2} = \frac{2}{p}$$",
    "true if u ≤ m": r"$$F = \int_{-\infty}^u e^{-|z - m|} dz = e^{u - m}$$",
    "add up to n": r"Let $c_j > 0$. $$L = \sum_j c_j \ln(c_j / n) = \sum_j c_j \ln c_j - n \ln n$$",
    "−1 or 1": r"$$a = (c - b y_2) / y_1 = (c - b y_2) y_1$$",
    "the formula for `Y`": (
        r"Let $X \sim \mathcal N(0, a)$ and $W \sim \mathcal N(0, b)$ be independent, and let"
        r" $Y = X + W$. In nats, $$I(X; Y) = h(Y) - h(W)$$"),
    "says of `u` something": (
        r"The $u_i$ sum to zero, and their cubes to one. $$\sum_i (u_i^3 + u_i) + a = a + 1$$"),
    "meant for a given `q`": (
        r"Let $q \sim \mathrm{Beta}(2, 3)$ and $k \sim \mathrm{Bin}(m, q)$. Then"
        r" $$\mathrm E[k] = m q$$"),
    "may stand for all the `u`": (
        r"So $$p(U | c) = p(u_1 | c) p(u_2 | u_1, c)$$"),
    "the discrete law of `K`": (
        r"Let $K$ follow a discrete uniform distribution, $K \sim \mathcal U(c, d)$. Its mass is"
        r" $$\mathcal U(k; c, d) = \frac{1}{d - c + 1}$$"),
    "at given points were not used": (
        r"Let $g'(0) = 0$ and $g'(2) = 0$."
        r" $$\big[g(t) g'(t)\big]_0^2 - \int_0^2 g'(t)^2 dt = -\int_0^2 g'(t)^2 dt$$"),
    "may be zero here": (
        r"Assume that the data are centred. $$g := a (t - \bar t)$$"
        r" Then $$\frac{\partial g}{\partial a} + \bar t = t + \bar t$$"),
    "`r` may be given a value later": (
        r"**Theorem:** Then $$C(m) = 2 d + 2$$ **Proof:** The cost is defined as $$C(m) = 2 r$$"
        r" and the number of its terms is $r = d + 1$."),
    "may be part of a name": r"So $$S^+ = S - K H S$$",
    "another meaning here": (
        "# One\n\n" r"Let $0 < s < 1$. $$q_k = s (1 - s)^{k - 1}$$" "# Two\n\n"
        r"$$q_k = s (1 - s)^k$$"),
}
# fmt: on


@pytest.mark.parametrize("reason", DOUBTED)
def test_the_doubt_is_named(reason):
    found = steps(re.sub(r" ?(\$\$.*?\$\$) ?", r"\n\n\1\n\n", DOUBTED[reason]))
    assert "refuted" not in [each.verdict for each in found]
    assert any(reason in each.reason for each in found), [each.reason for each in found]


@pytest.mark.parametrize(
    ("middle", "verdict"),
    [
        ("- 2 s_u u_i", "proved"),
        ("+ 2 s_u u_i", "refuted"),
        ("- 4 s_u u_i", "refuted"),
        ("", "unchecked"),
    ],
)
def test_a_slip_of_the_pen_outweighs_a_doubt_that_could_explain_a_missing_term(middle, verdict):
    text = rf"$$R = \sum_i (u_i - s_u)^2 = \sum_i (u_i^2 {middle} + s_u^2)$$"
    assert steps(text)[-1].verdict == verdict


@pytest.mark.parametrize(("law", "verdict"), [("normal", "unchecked"), ("exponential", "refuted")])
def test_the_density_of_another_named_law_is_not_blamed(law, verdict):
    text = (
        rf"Let $X \sim \mathrm{{Exp}}(c)$. The density of a {law} distribution is"
        "\n\n"
        r"$$f_X(x) = \frac{1}{\sqrt{2 \pi}} \exp(-x^2 / 2)$$"
    )
    assert steps(text)[-1].verdict == verdict


def test_a_delta_by_cases_is_no_claim():
    text = r"$$\delta_{ij} = \begin{cases} 1 & i = j \\ 0 & i \ne j \end{cases}$$"
    assert steps(text)[0].role == "declaration"


@pytest.mark.parametrize(("rest", "verdict"), [("- 2 c t + c^2", "proved"), ("- c^2", "unchecked")])
def test_an_expansion_does_not_pass_for_vanishing_at_a_root(rest, verdict):
    text = "The derivative of $g(t) = (t - c)^2$ vanishes at $t = c$. Expanding,\n\n"
    assert steps(f"{text}$$(t - c)^2 = t^2 {rest}$$")[-1].verdict == verdict


@pytest.mark.parametrize(
    ("purpose", "verdict"), [(" for $f$ to be defined", "given"), ("", "refuted")]
)
def test_what_must_hold_for_a_purpose_is_a_condition(purpose, verdict):
    text = f"This must hold{purpose}:\n\n$$a^2 + b \\le a b$$"
    assert steps(text)[-1].verdict == verdict


@pytest.mark.parametrize(("tie", "verdict"), [("Let $n q = 2$.", "unchecked"), ("", "refuted")])
def test_a_symbol_that_is_tied_to_the_variable_of_a_limit_may_move_with_it(tie, verdict):
    text = tie + "\n\n" + r"$$\lim_{n \to \infty} (1 + q / n)^n = 1 + q$$"
    assert steps(text)[-1].verdict == verdict


def test_a_law_under_its_initials_is_no_product():
    text = r"This reduces to $$IW(s \mid a, b) = IG(s \mid b/2, a/2)$$"
    assert steps(text)[-1].verdict == "unchecked"


def test_an_edit_that_makes_an_event_certain_shows_no_slip():
    text = (
        r"$$\Pr(H \mid y) = p(\gamma > 0 \mid y) = \int_0^{+\infty} p(\gamma \mid y) \, d\gamma$$"
    )
    assert steps(text)[-1].verdict != "refuted"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            r"$$(\sin z \cos z)' + 0 = \frac{d}{dz} \sin z \times \cos z"
            r" + \frac{d}{dz} \cos z \times \sin z$$",
            "how far a derivative",
        ),
        (r"$$\ln P(A) \cdot P(B) = \ln P(A) + \ln P(B)$$", "how far its logarithm"),
        (r"$$\frac{\partial}{\partial v} (v^t u + c) = u$$", "may be a transpose"),
        (r"$$H(A \mid B) = -\sum_b^B P(b) \sum_a^A P(a \mid b) \ln P(a \mid b)$$", "no limit"),
        (
            r"So $$E[\ln q(z) - \ln p(z)] = \sum_z q(z) \ln \frac{q(z)}{p(z)}$$",
            "under which of its distributions",
        ),
        (
            r"So $$q(s_{t+1} \mid s_t, s_{t-1}) q(s_t \mid s_{t-1}, s_0)"
            r" = q(s_{t+1} \mid s_t, s_0) q(s_t \mid s_{t-1})$$",
            "Markov",
        ),
        (
            r"Let $z_i := \sum_{m=0}^{M-1} a_{i+m} k_m$."
            r" $$\frac{\partial z_i}{\partial k_m} = a_{i+m}$$",
            "",
        ),
        (r"Recall that $\log_2 8 = 3$. $$-\log 2^{-2} = 2$$", "base 2"),
        (
            r"Let $\sum_k w_k = 1$. $$\left( \sum_k w_k u_k \right)^2 \le \sum_k w_k u_k^2$$",
            "positive",
        ),
    ],
)
def test_loose_notation_and_usual_assumptions_are_not_blamed(text, words):
    last = steps(text)[-1]
    assert last.verdict != "refuted"
    assert words in last.reason


@pytest.mark.parametrize(("opening", "verdict"), [("Here", "refuted"), ("Throughout,", "proved")])
def test_an_always_in_a_consequence_does_not_make_its_premise_last(opening, verdict):
    text = (
        f"# One\n\n{opening} $u \\ge v$, so the first is always the larger.\n\n# Two\n\n"
        r"$$\max(u, v) - \min(u, v) = u - v$$"
    )
    assert steps(text)[-1].verdict == verdict


@pytest.mark.parametrize(
    "text",
    [
        r"Let $X = \frac{p(u_{0:T})}{q(u_{1:T} \mid u_0)}$."
        r" $$\ln \mathbb E_{q(u_{1:T} \mid u_0)}[X] \ge \mathbb E_{q(u_{1:T} \mid u_0)}[\ln X]$$",
        r"$P(a \mid b1) = \frac16$, so"
        r" $$H(A \mid B = b1) = -\sum_a^A P(a \mid b1) \ln P(a \mid b1)$$",
    ],
)
def test_a_chance_of_what_is_no_variable_is_not_blamed(text):
    assert steps(text)[-1].verdict != "refuted"


@pytest.mark.parametrize(("first", "is_spared"), [("a_{n+1}", True), ("b", False)])
def test_a_step_of_an_induction_is_not_blamed(first, is_spared):
    given = r"Given $n \in \mathbb N$, $a_n, u_i \in \mathbb R$."
    text = given + "\n\n" + rf"$${first} = a_n + u_{{n+1}} = \sum_{{i=1}}^{{n+1}} u_i$$"
    assert ("induction" in steps(text)[-1].reason) is is_spared


@pytest.mark.parametrize(("identity", "is_blamed"), [("I", False), ("I_m", True)])
def test_the_trace_of_an_identity_of_no_stated_size_is_not_blamed(identity, is_blamed):
    given = r"Given $A \in \mathbb R^{n \times n}$, $A \succ 0$, $v \in \mathbb R^m$."
    claim = rf"\operatorname{{tr}}(A A^{{-1}}) + 1 = \operatorname{{tr}}({identity}) + 1"
    assert (steps(f"{given}\n\n$${claim}$$")[-1].verdict == "refuted") is is_blamed


@pytest.mark.parametrize(("factor", "is_true"), [("", True), ("2", False)])
def test_the_identity_in_a_trace_has_the_only_size(factor, is_true):
    text = (
        r"Given $A \in \mathbb R^{D \times D}$."
        "\n\n"
        rf"$$\mathrm{{Tr}}(A^{{-1}} (A + A^2)) = {factor} \mathrm{{Tr}}(I) + \mathrm{{Tr}}(A)$$"
    )
    assert (verdicts(text)[-1] in ("proved", "tested")) is is_true


def test_an_optimum_over_a_family_is_over_all_its_members_whatever_their_index():
    text = (
        r"With $c_g > 0$ and $m_g > 0$, we minimise"
        "\n\n"
        r"$$L = \sum_g \frac{c_g^2}{m_g} + \lambda \Big( \sum_g m_g - 1 \Big)$$"
        "\n\n"
        r"The minimum is at $m_g^* = %s$."
    )
    assert steps(text % r"c_g / \sum_k c_k")[-1].verdict == "tested"
    assert steps(text % r"c_g / \sum_k c_k^2")[-1].verdict not in ("tested", "proved")


def test_a_formula_that_hides_its_index_in_a_name_is_not_moved_to_another_member():
    text = (
        r"Let $d = u_n - c$. $$s_n = \frac1n \sum_{i=1}^{n-1} (u_i - c) + \frac dn"
        r" = \frac{n-1}{n} s_{n-1} + \frac dn$$"
    )
    assert verdicts(text)[-1] == "unchecked"
