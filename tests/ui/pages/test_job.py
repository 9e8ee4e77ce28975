"""PageJob, on a page of its own in the real window."""

import math
import os

import pytest

from svmstudio.core.arithmetic import parse
from svmstudio.core.errors import SettingError
from svmstudio.project.project import Project
from svmstudio.ui.pages.job import PageJob
from svmstudio.ui.pages.page import Page

IN_FRAME = 0
IN_PROCESS = math.inf


@pytest.fixture
def job(user):
    page = Page(user.session, user.canvas)
    page.setParent(user.window)
    return PageJob(page)


def test_small_work_is_done_at_once_and_large_work_in_another_process(user, job):
    job.ask(os.getpid, effort=IN_FRAME)
    assert (job.result, job.busy) == (os.getpid(), False)
    job.forget()
    job.ask(os.getpid, effort=IN_PROCESS)
    assert (job.result, job.busy) == (None, True)
    user.settle()
    assert job.result not in (None, os.getpid())


def test_the_same_request_is_not_computed_twice(job):
    calls = []
    for argument in (1, 1, 2, 2, 1):
        job.ask(calls.append, argument, effort=IN_FRAME)
    assert calls == [1, 2, 1]


def test_the_last_result_stays_until_the_next_arrives(user, job):
    job.ask(abs, -1, effort=IN_FRAME)
    job.ask(abs, -2)
    assert (job.result, job.busy) == (1, True)
    user.settle()
    assert job.result == 2


def test_small_work_cancels_the_large_work_before_it(user, job):
    job.ask(abs, -1)
    job.ask(abs, -2, effort=IN_FRAME)
    assert (job.result, job.busy) == (2, False)


@pytest.mark.parametrize("effort", [IN_FRAME, IN_PROCESS])
def test_a_refusal_replaces_the_result(user, job, effort):
    with pytest.raises(SettingError) as refusal:
        parse("x")
    job.ask(parse, "1", effort=IN_FRAME)
    job.ask(parse, "x", effort=effort)
    user.settle()
    assert (job.result, job.failure) == (None, str(refusal.value))


@pytest.mark.parametrize("effort", [IN_FRAME, IN_PROCESS])
def test_a_result_that_reveals_the_answer_is_withheld_while_that_is_hidden(user, job, effort):
    job.ask(abs, -1, effort=effort, reveals_answer=True)
    user.session.navigate(hide_answer=True)
    user.settle()
    assert (job.result, job.has_result) == (None, True)
    job.ask(abs, -2, effort=effort, reveals_answer=True)
    assert not job.busy
    user.session.navigate(hide_answer=False)
    assert job.result == 1


def test_other_results_are_shown_while_the_answer_is_hidden(user, job):
    user.session.navigate(hide_answer=True)
    job.ask(abs, -1, effort=IN_FRAME)
    assert job.result == 1


def test_opening_a_project_drops_the_result_and_the_work_under_way(user, job):
    job.ask(abs, -1, effort=IN_FRAME)
    job.ask(abs, -2)
    user.session.open(Project())
    assert (job.has_result, job.busy) == (False, False)
