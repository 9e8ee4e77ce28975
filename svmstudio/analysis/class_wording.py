"""Several classes in words: the machines' names, the whole model's verdict and figures, and the votes.

A text that may name a class is returned in the project's notation, since `in_notation` would respell the name too.
"""

import numpy as np

from svmstudio.analysis.facts import Fact, facts_of
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.messages import verdict_sentence
from svmstudio.analysis.voting import Ballot, ballot_at
from svmstudio.analysis.wording import NO_VALUE_AT_PROBE, label_text, model_summary
from svmstudio.core.dataset import Dataset
from svmstudio.core.findings import Condition, State, Verdict
from svmstudio.core.model import Model
from svmstudio.core.multiclass import REST_NAME, Sides
from svmstudio.core.numbers import show_fixed
from svmstudio.core.phrases import counted
from svmstudio.core.settings import MulticlassRule
from svmstudio.core.tuning.scores import guess_errors
from svmstudio.project.machines import binary_sides
from svmstudio.project.notation import Notation, in_notation
from svmstudio.project.project import Project

RULE_TITLES: dict[MulticlassRule, str] = {"ovo": "One-vs-one", "ovr": "One-vs-rest"}
MOST_LISTED = 5


def class_name(data: Dataset, index: int) -> str:
    """Return what the window calls a class: its name, or one of two classes by its sign."""
    return data.class_names[index] if data.is_multiclass else label_text(index)


def machine_title(data: Dataset, sides: Sides) -> str:
    names = data.class_names
    if sides.negative is None:
        return f"{names[sides.positive]} vs {REST_NAME}"
    return f"{names[sides.negative]} vs {names[sides.positive]}"


def binary_title(project: Project) -> str:
    """Return the name of the machine that two-class views show, or "" where there is only one."""
    return machine_title(project.data, binary_sides(project)) if project.data.is_multiclass else ""


def naming_machine(project: Project, heading: str) -> str:
    """Return the heading of a two-class view, after the name of its machine where there are several."""
    return ": ".join(filter(None, (binary_title(project), heading)))


def model_title(project: Project, *, of_machine: bool = False) -> str:
    """Return one line that names the model, for a table or a chart that leaves the window.

    Of several classes it names the whole model, or the machine that two-class views show.
    """
    summary = model_summary(project.settings)
    if project.data.bag:
        summary += f", words by {project.data.bag.options.description}"
    if project.data.is_multiclass and not of_machine:
        return f"{RULE_TITLES[project.settings.multiclass]}, {summary}"
    return naming_machine(project, summary)


def shown_model_title(project: Project) -> str:
    """Return the `model_title` of what the Solution panel shows: the chosen machine, or else the whole model."""
    return model_title(project, of_machine=project.view.machine is not None)


def shown_verdict_sentence(frame: Frame) -> str:
    """Return why the chosen machine, or else the whole model, has its verdict."""
    model = frame.model
    machine = frame.shown.machine
    assert model is not None
    assert machine is not None
    data = frame.analysed_data
    notation = frame.project.view.notation
    if not model.sides:
        return verdict_sentence(machine, notation)
    unsolved = sum(not each.solved for each in model.machines)
    if chosen := frame.project.view.machine:
        sentence = f"The machine {machine_title(data, chosen)} alone. {verdict_sentence(machine, notation)}"
        return f"{sentence} The whole model is not solved." if unsolved and machine.solved else sentence
    return model_sentence(model, data, notation)


def model_sentence(model: Model, data: Dataset, notation: Notation = "statistics") -> str:
    """Return why the whole model has its verdict, which is that of its worst machine."""
    machine = model.worst
    if not (data.is_multiclass and machine.sides):
        return verdict_sentence(machine, notation)
    count = len(model.machines)
    if machine.verdict is Verdict.OPTIMAL:
        where = f"all {count} machines" if count > 1 else f"the one machine, {machine_title(data, machine.sides)}"
        sentence = f"Every KKT condition holds in {where}."
    else:
        alike = sum(each.verdict is machine.verdict for each in model.machines)
        others = f" and {counted(alike - 1, 'other')}" if alike > 1 else ""
        sentence = f"{machine_title(data, machine.sides)}{others}, of {counted(count, 'machine')}. "
        sentence += verdict_sentence(machine, notation)
    return sentence + _absent_classes(data, model)


def shown_violation(frame: Frame) -> float | None:
    """Return the KKT violation of what is shown: of several machines, the largest."""
    if frame.shows_whole_model and frame.model:
        solutions = [machine.solution for machine in frame.model.machines]
    else:
        solutions = [frame.shown.solution]
    violations = [solution.violation for solution in solutions if solution]
    return max(violations) if len(violations) == len(solutions) else None


def shown_conditions(frame: Frame) -> list[Condition]:
    """Return the KKT conditions of what is shown. Of several machines, each condition is given at its worst."""
    if frame.shown.solution:
        notation = frame.project.view.notation
        return [each._replace(remark=in_notation(each.remark, notation)) for each in frame.shown.solution.conditions]
    if not (frame.shows_whole_model and frame.model and shown_violation(frame) is not None):
        return []
    worst: dict[str, tuple[Condition, Sides]] = {}
    for machine in frame.model.machines:
        assert machine.solution is not None
        assert machine.sides is not None
        for condition in machine.solution.conditions:
            known, _ = worst.setdefault(condition.name, (condition, machine.sides))
            if (not condition.holds, condition.residual) > (not known.holds, known.residual):
                worst[condition.name] = condition, machine.sides
    return [
        condition._replace(remark=f"The residual is largest in {machine_title(frame.analysed_data, sides)}.")
        for condition, sides in worst.values()
    ]


def shown_facts(frame: Frame) -> list[Fact]:
    """Return the figures of the chosen or only machine, or else of the whole model."""
    if frame.shown.solution:
        data = frame.shown.analysed_data
        facts = facts_of(data, frame.shown.solution)
        return [*facts, _guess_fact(data)] if data.task == "classify" else facts
    tally = frame.tally
    if not (frame.shows_whole_model and frame.model and tally):
        return []
    is_training = ~frame.analysed_data.test
    errors = np.count_nonzero(tally.states == State.MISCLASSIFIED)
    undecided = np.count_nonzero(tally.is_undecided & is_training)
    is_pairwise = frame.model.sides[0].negative is not None
    if is_pairwise:
        rule = "One for each pair of classes. The class with the most votes is predicted."
        doubt = "Training points where the most votes are tied. The earliest of the tied classes is predicted."
    else:
        rule = "One for each class against the rest. The class with the largest f is predicted."
        doubt = "Training points where no machine has f ≥ 0, or several do. The largest f still decides."
    return [
        Fact("Machines", str(len(frame.model.machines)), rule),
        Fact("Support vectors", str(np.count_nonzero(tally.supports)), "The points with μ > 0 in any machine."),
        Fact("Errors", f"{errors} of {is_training.sum()}", "Training points that the whole model misclassifies."),
        Fact("Undecided", str(undecided), doubt),
        _guess_fact(frame.analysed_data),
    ]


def _guess_fact(data: Dataset) -> Fact:
    meaning = "The training errors of a rule that ignores the features. A useful model makes fewer."
    return Fact("Guessing the commonest class", counted(guess_errors(data), "error"), meaning, wide=True)


def score_texts(data: Dataset, ballot: Ballot) -> list[str]:
    """Return each class with its votes, or in one-vs-rest with its f. The leading class is first."""
    order = [index for index in np.argsort(-ballot.scores, kind="stable").tolist() if ballot.scores[index] > -np.inf]
    decimals = 0 if ballot.is_pairwise else 2
    return [f"{data.class_names[index]} ({show_fixed(ballot.scores[index], decimals)})" for index in order]


def outcome_text(data: Dataset, ballot: Ballot) -> str:
    name = data.class_names[ballot.winner]
    return f"{name}, undecided" if ballot.is_undecided else name


def explain_whole_model(frame: Frame) -> str:
    """Return how the machines treat the selected point or the probe."""
    model = frame.model
    tally = frame.tally
    if not (model and tally):
        return ""
    data = frame.analysed_data
    view = frame.project.view
    rows = data.rows_of(view.selection)
    if len(rows) == 1:
        return _explain_point(data, model, int(rows[0]))
    if len(rows):
        wrong = np.count_nonzero(tally.predicted[rows] != data.y[rows])
        supports = counted(int(np.count_nonzero(tally.supports[rows])), "support vector")
        return f"{len(rows)} points are selected, with {supports} and {wrong} misclassified."
    if view.probe is None:
        advice = "Select a point to see its votes, or choose a machine to see its margins and μ."
        return in_notation(advice, view.notation)
    ballot = ballot_at(model, view.probe)
    return f"The probe is {_explain_ballot(data, ballot)}" if ballot else NO_VALUE_AT_PROBE


def _explain_point(data: Dataset, model: Model, row: int) -> str:
    ballot = ballot_at(model, tuple(data.point(row).tolist()))
    assert ballot is not None
    opening = f"Point {data.ids[row]}, of class {data.class_names[data.y[row]]}, is {_explain_ballot(data, ballot)}"
    if data.test[row]:
        return f"{opening} It is held out for testing."
    supported = [
        machine_title(data, machine.sides)
        for machine in model.machines
        if machine.sides and machine.solution and machine.solution.mu[machine.rows == row].any()
    ]
    if not supported:
        return f"{opening} It is not a support vector of any machine."
    return f"{opening} It is a support vector of {_listed(supported)}."


def _explain_ballot(data: Dataset, ballot: Ballot) -> str:
    scores = score_texts(data, ballot)
    count = f"{'Votes' if ballot.is_pairwise else 'Values of f'}: {_listed(scores)}"
    if len(scores) > MOST_LISTED:
        count += " class" if len(scores) == MOST_LISTED + 1 else " classes"
    if not ballot.is_undecided:
        cause = ""
    elif ballot.is_pairwise:
        cause = ", the earliest class in a tie"
    else:
        cause = f", though f ≥ 0 in {'several machines' if ballot.is_positive.any() else 'no machine'}"
    return f"predicted as {data.class_names[ballot.winner]}{cause}. {count}."


def _absent_classes(data: Dataset, model: Model) -> str:
    present = {index for sides in model.sides for index in sides}
    absent = [name for index, name in enumerate(data.class_names) if index not in present]
    if not absent:
        return ""
    if len(absent) == 1:
        return f" Class {absent[0]} has no training points, so it is never predicted."
    return f" Classes {_listed(absent)} have no training points, so they are never predicted."


def _listed(items: list[str]) -> str:
    text = ", ".join(items[:MOST_LISTED])
    return f"{text} and {len(items) - MOST_LISTED} more" if len(items) > MOST_LISTED else text
