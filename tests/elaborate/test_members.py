"""Members of families, and names with a mark that says which member is left out."""

import pytest

from tests.support import verdicts


@pytest.mark.parametrize(("factor", "is_true"), [("", True), ("2", False)])
def test_a_cavity_is_a_name(factor, is_true):
    text = rf"$$(v^{{\backslash n}} + v) v = v^2 + {factor} v v^{{\setminus n}}$$"
    assert (verdicts(text)[-1] == "proved") is is_true


@pytest.mark.parametrize(("square", "is_true"), [("s + v", True), ("s", False)])
def test_a_member_may_be_the_parameter_of_another_members_law(square, is_true):
    text = (
        r"Given $k = 1, \dots, K$, $x_k, m_k \in \mathbb R$, $s, v > 0$,"
        r" $m_k \sim \mathcal N(0, s)$, $x_k \sim \mathcal N(m_k, v)$."
        "\n\n"
        rf"$$\mathbb E[x_k^2] = {square}$$"
    )
    assert (verdicts(text)[-1] in ("proved", "tested")) is is_true


def test_a_gaussian_under_a_wishart_precision_is_not_blamed():
    text = (
        r"Let $\mathbf u_k \sim \mathcal N(\mathbf 0, \mathbf L_k^{-1})$"
        r" and $\mathbf L_k \sim \mathcal W(\mathbf W_k, \nu_k)$,"
        r" with $\mathbf u_k \in \mathbb R^D$."
        r" Then $$\mathbb E[\mathbf u_k^T \mathbf L_k \mathbf u_k] = D$$"
    )
    assert verdicts(text)[-1] != "refuted"


@pytest.mark.parametrize(("rate", "is_true"), [("b + 1", True), ("b + 2", False)])
def test_a_member_has_its_conjugate_posterior(rate, is_true):
    text = (
        r"$$k_j \sim \text{Poisson}(r_j)$$ $$r_j \sim \text{Gamma}(a, b)$$ So"
        rf" $$r_j \mid k_j \sim \text{{Gamma}}(a + k_j, {rate})$$"
    )
    assert (verdicts(text)[-1] == "proved") is is_true
