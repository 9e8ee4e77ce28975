"""Solved problems for the tests of the pages' functions."""

from svmstudio.analysis.analyst import Analysis
from svmstudio.analysis.frame import Frame
from svmstudio.core.fitting import fit
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.settings import Settings
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES

LINEAR = Settings(Linear())


def solved_frame(project):
    return Frame.of(project, Analysis(fit(project.data, project.settings)))


def solved(data, settings):
    problem = solved_frame(Project(data, settings)).problem
    assert problem.solution
    return problem


def sample(name, size=None, **formulation_values):
    return SAMPLES[name].generate(size), SAMPLES[name].settings.with_formulation_values(**formulation_values)
