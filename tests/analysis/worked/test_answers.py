import pytest

from svmstudio.analysis.worked.answers import TypedAnswer, check_answer
from svmstudio.core.errors import DataError
from svmstudio.core.fitting import fit_machine
from tests.core.exact.problems import HARD, PAIR, XOR, points


def judge(rows, typed, *, kind="multipliers"):
    data = points(rows)
    return check_answer(data, HARD, fit_machine(data, HARD), TypedAnswer(kind, tuple(typed.split())))


def test_an_answer_is_judged_in_the_form_that_was_typed():
    assert judge(PAIR, "1/2 1/2").correct
    assert judge(PAIR, "1 0 -2", kind="hyperplane").correct


def test_an_answer_to_an_inseparable_problem_is_told_where_it_fails():
    assert judge(XOR, "1 1 1 1").headline == "Primal feasibility fails at point 2"


def test_an_unsolved_problem_is_refused_with_its_verdict():
    with pytest.raises(DataError, match="class"):
        judge(PAIR[:1], "1")
