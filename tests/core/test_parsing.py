import pytest

from svmstudio.core.errors import FormulaError
from svmstudio.core.expression.parsing import Vocabulary, parse_formula, parse_formulas
from svmstudio.core.expression.printing import TEXT, written
from svmstudio.core.kernels.base import GAMMA, OFFSET
from svmstudio.core.kernels.polynomial import DEGREE

KERNEL = Vocabulary(2, (GAMMA, OFFSET, DEGREE), 3)
MAP = Vocabulary(1, feature_count=2)

SPELLINGS = {
    "(1 + ⟨x, x′⟩)²": [
        "(1 + dot(x, z))^2",
        "(1+x·z)²",
        "(1 + x*z)**2",
        "(1 + xz)^2",
        "(1+x.y)^2",
        "(1 + x . x')^2",
        "(1 + <x,y>)^2",
        "K(x, x′) = (1 + ⟨x, x′⟩)²",
        "(1 + x'*z)^2",
        "(1 + x^T z)^2",
        "[1 + xᵀx']^{2}",
        "(1 + x.T @ z)**2",
        "pow(1 + np.dot(x, z), 2)",
        "(1 + sum(x.*z))^2",
    ],
    "exp(−γ ‖x − x′‖²)": [
        "exp(-gamma*norm(x - z)^2)",
        "exp(−γ‖x − z‖²)",
        "e^(-γ||x-z||^2)",
        "Exp(-gamma |x - z|^2)",
        "exp(-gamma (x - z)^2)",
        "exp(-gamma (x-z).(x-z))",
        "exp(-gamma (x-z)'(x-z))",
        r"$\exp\left(-\gamma \|x - z\|_2^2\right)$",
        "np.exp(-gamma * np.linalg.norm(z - x)**2)",
    ],
    "‖x − x′‖₁": ["‖x − z‖₁", "norm(x - z, 1)", "sum(abs(x - z))", "Σ(|x - z|)", "||x-z||_1"],
    "(γ ⟨x, x′⟩ + r)ᵈ": ["(γx·z + r)ᵈ", "(gamma*dot(x,z) + coef0)^degree"],
    "2 x₁ x′₁": ["2x1z1", "2 x_1 z_{1}", "2x₁x′₁", "2*x1*x1'"],
    "0.5 ⟨x, x′⟩": ["0,5 x·z", ".5dot(x,z)"],
    "max(0, 1 − ‖x − x′‖)": ["max(0,1-norm(x-z))", "max(0; 1 − |x − z|)"],
    "⟨x, x′⟩ / (‖x‖ ‖x′‖)": ["x·z/(‖x‖‖z‖)", "x·z / (||x|| ||z||)", "x·z/(|x||z|)", r"\frac{x \cdot z}{\|x\|\|z\|}"],
    "2 · 3 π": ["2*3pi"],
}


@pytest.mark.parametrize(("text", "shown"), [(text, shown) for shown, texts in SPELLINGS.items() for text in texts])
def test_a_kernel_is_read_as_students_write_it(text, shown):
    assert written(parse_formula(text, KERNEL), TEXT) == shown


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("x1, x1^2", ["x₁", "x₁²"]),
        ("φ(x) = (1,√2x1x2,x2²)", ["1", "sqrt(2) x₁ x₂", "x₂²"]),
        ("x1^2,2*x1,0,5x2", ["x₁²", "2 x₁", "0.5 x₂"]),
        ("1,5 x1; max(x1, x2)", ["1.5 x₁", "max(x₁, x₂)"]),
        ("(x1 + 1)(x2 - 1), 1", ["(x₁ + 1) (x₂ − 1)", "1"]),
    ],
)
def test_a_list_of_formulas(text, shown):
    assert [written(each, TEXT) for each in parse_formulas(text, MAP)] == shown


@pytest.mark.parametrize(
    ("text", "part", "reason"),
    [
        ("len(dir())", "len", "not known"),
        ("exp(-gama*x·z)", "gama", "Did you mean gamma"),
        ("exp(-x·z/σ)", "σ", "Write gamma"),
        ("(1 + dot(x, z)^2", "(", "never closed"),
        ("1 + x·z)", ")", "closes no bracket"),
        ("x·z +", "+", "missing after"),
        ("x4*z4", "x4", "3 features"),
        ("x0", "x0", "counted from x1"),
        ("x[0]", "x", "x1, x2"),
        ("min(x, z)", "min(x, z)", "each feature"),
        ("1 + dot(x)", "dot(x)", "two arguments"),
        ("dot(x, 2)", "dot(x, 2)", "two vectors"),
        ("x·z/2γ", "/2γ", "brackets"),
        ("e^-γ‖x-z‖", "e^-γ‖", "whole exponent"),
        ("exp x", "exp", "brackets"),
        ("x·z 2", "2", "missing before"),
        ("x·z # note", "#", "no meaning"),
        ("1e9999", "1e9999", "too large"),
        ("(" * 30 + "1" + ")" * 30, "(", "too deeply"),
        ("1" * 1001, "1", "too long"),
        ("+".join("1" * 151), "1", "too long"),
    ],
)
def test_a_slip_has_its_place_and_its_reason(text, part, reason):
    with pytest.raises(FormulaError, match=reason) as caught:
        parse_formula(text, KERNEL)
    assert text[caught.value.start : caught.value.end] == part
