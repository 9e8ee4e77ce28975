"""The monkey's use of particular views, which plain clicks would seldom take far."""

from dataclasses import replace

from svmstudio.core.feature_titles import FeatureTitles
from svmstudio.core.features import as_sparse
from svmstudio.core.tuning.axes import tunable_parameters
from svmstudio.core.tuning.recipe import Recipe
from svmstudio.project.searched import searching
from svmstudio.ui.keeping import keep_model
from svmstudio.ui.pages.comparison_table import ComparisonTable
from svmstudio.ui.pages.registry import VIEWS
from svmstudio.ui.pages.smo import TABS as SMO_TABS
from tests.monkey.inputs import TYPED, type_text
from tests.texts import REVIEWS, TOPICS, text_project

EXAMPLES = {"pairs": "five_clusters", "pictures": "digits", "own_line": "moons", "answer": "separable"}
TABS = (
    ("tuning", "search"),
    ("tuning", "present"),
    ("tuning", "learning"),
    ("gallery", "compare"),
    ("testing", "sigmoid"),
    ("testing", "reliability"),
)


def open_view(monkey):
    """Open any view. If it has nothing to show, often open an example that suits it first."""
    view = monkey.pick(list(VIEWS))
    if view in EXAMPLES and not VIEWS[view].applies(monkey.user.project) and monkey.random.random() < 0.7:
        monkey.user.command(f"example_{EXAMPLES[view]}")
        monkey.dismiss()
    monkey.window.workspace.open_view(view)


def choose_machine(monkey):
    machines = monkey.window.sidebar.machines
    if machines.isVisible():
        machines.setCurrentIndex(int(monkey.random.integers(machines.count())))


def weigh_sparse_points(monkey):
    """Store the points as a sparse matrix, name one feature, and open the table of weights."""
    data = monkey.user.project.data
    if not data.bag:
        data = replace(data, x=as_sparse(data.x), titles=FeatureTitles(data.feature_names[:1], ("<b>β",)))
    monkey.user.session.commit(monkey.user.project.with_data(data).with_view(page="weights"), "Name a feature")


def derive(monkey):
    monkey.user.session.navigate(page="derivation")
    for _ in range(monkey.random.integers(12)):
        monkey.user.keys("PgDown", monkey.window)


def solve_by_hand(monkey):
    monkey.user.session.navigate(page="smo")
    page = monkey.window.sidebar.page
    monkey.settle()
    page.stepper.show_tab(monkey.pick(list(SMO_TABS)))
    for _ in range(monkey.random.integers(4)):
        monkey.user.keys("PgDown", monkey.window)
    monkey.settle()
    page.stepper.start_drag()
    page.stepper.drag(float(monkey.random.random()))
    page.stepper.finish()


def do_homework(monkey):
    """Choose questions on the worked page, or check a width, and copy whatever tables there are."""
    monkey.user.session.navigate(page=monkey.pick(("worked", "answer")))
    page = monkey.window.sidebar.page
    choice = page.topic if monkey.user.project.view.page == "worked" else page.kind
    choice.setCurrentIndex(int(monkey.random.integers(max(choice.count(), 1))))
    type_text(monkey)
    monkey.dismiss()
    monkey.window.commands[monkey.pick(("copy_table_cells", "copy_table_latex"))].trigger()


def use_texts(monkey):
    """Open some texts, or with texts open type a message and turn to another tab."""
    if not monkey.user.project.data.bag:
        monkey.window.documents.replace_with_example(text_project(monkey.pick((REVIEWS, TOPICS))))
        return
    monkey.user.session.navigate(page="words")
    page = monkey.window.sidebar.page
    page.message.insertPlainText(monkey.pick((*TYPED, " cold soup", " the sea 🙂", "\n")))
    page.tabs.setCurrentIndex(int(monkey.random.integers(page.tabs.count())))


def evaluate(monkey):
    """Go to a tab of Testing, Tuning or the Gallery, with a model kept or a further parameter searched."""
    session = monkey.user.session
    page, tab = monkey.pick(TABS)
    session.navigate(page=page, tab=tab)
    if page == "gallery":
        keep_model(session, monkey.pick((Recipe.of(session.project.settings), Recipe("logistic"), Recipe("lda"))))
        for table in monkey.some(ComparisonTable):
            table.selectRow(int(monkey.random.integers(table.rowCount())))
    else:
        parameter = monkey.pick(tunable_parameters(session.project.settings))
        text = monkey.pick(("", "1", "0.1, 0.5, 1", "1 to 3", "2^-2 to 2^2", "1, …"))
        session.edit("Search", lambda project: searching(project, parameter, text))


WEIGHTS = {
    open_view: 8,
    choose_machine: 2,
    weigh_sparse_points: 1,
    derive: 2,
    solve_by_hand: 3,
    do_homework: 2,
    use_texts: 2,
    evaluate: 3,
}
