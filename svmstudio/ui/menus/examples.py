"""New projects: blank ones, and the examples."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout

from svmstudio.core.feature_maps import is_typed
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.files.examples import REAL_EXAMPLES, real_example
from svmstudio.project import editing
from svmstudio.project.project import Project
from svmstudio.project.samples import MOST_NOISE, SAMPLES, SIZES, Sample
from svmstudio.project.tasks import blank_novelty
from svmstudio.project.view import DEFAULT_LAYERS, Layer, View
from svmstudio.ui.commands import Command
from svmstudio.ui.runner import Runner
from svmstudio.ui.spin_boxes import DecimalSpinBox, WholeSpinBox
from svmstudio.ui.widgets import Choice
from svmstudio.ui.window import Window
from svmstudio.worker import jobs

FIRST_EXAMPLE = "separable"
REAL_DATA_MENU = "Examples/Real data"
NUMBER_LINE_HINT = "Click points onto the line. If no threshold separates them, use a feature map: Map ▸ Your own."
FOUR_POINT_XOR = "XOR in four points"
FOUR_POINT_XOR_HINT = "Small enough to solve by hand. Take two steps of SMO under Solve by hand ▸ Solve it yourself."
TASK_SUFFIXES = {"classify": "", "regress": " (regression)", "novelty": " (novelty detection)"}
EXTRA_LAYERS: dict[str, set[Layer]] = {
    "separable": {"width"},
    "overlapping": {"slack"},
    "outlier": {"slack"},
    "known_boundary": {"truth"},
    "nu": {"hulls"},
    "line": {"slack"},
    "wave": {"slack"},
}


def sample_project(name: str, size: int | None = None, noise: float | None = None, seed: int = 0) -> Project:
    sample = SAMPLES[name]
    data = sample.generate(size, noise, seed)
    view = View(DEFAULT_LAYERS | EXTRA_LAYERS.get(name, set()), truth=name if sample.truth else None)
    view = replace(view, lift="exact") if is_typed(sample.settings.feature_map) else view
    return Project(data, sample.settings, view, sample.title)


def four_point_xor() -> Project:
    """Return the textbooks' XOR, whose multipliers are all 1/8."""
    project = editing.added(editing.blank_homework(), [(1, 1), (1, -1), (-1, -1), (-1, 1)], [1, 0, 1, 0])
    project = project.with_settings(kernel=Polynomial(1, 2, 1)).with_view(window=(-1.6, 1.6, -1.6, 1.6))
    return replace(project, title=FOUR_POINT_XOR)


def install(window: Window) -> None:
    def start(make: Callable[[], Project], hint: str = "") -> None:
        window.documents.replace_with_example(make(), hint)

    def begin(make: Callable[[], Project], hint: str = "") -> None:
        window.documents.start_new(make(), partial(window.session.noticed.emit, hint))

    runner = Runner(window)
    window.session.opened.connect(runner.cancel)

    def start_real(name: str) -> None:
        example = REAL_EXAMPLES[name]
        if not example.message:
            start(partial(real_example, name), example.hint)
            return
        # Counting words needs scikit-learn, whose import would pause the window.
        window.session.noticed.emit("Counting the words…")
        runner.submit(
            jobs.call,
            real_example,
            name,
            done=lambda project: start(lambda: project, example.hint),
            failed=lambda error: window.warn("The example could not be opened", str(error)),
        )

    def generate() -> None:
        dialog = SampleDialog(window)
        dialog.accepted.connect(lambda: start(dialog.project))
        dialog.open()

    window.commands.add(
        Command("new", "&New", partial(begin, editing.blank), "File", 10, (QKeySequence.StandardKey.New,)),
        Command(
            "new_homework",
            "New &homework problem",
            partial(begin, editing.blank_homework),
            "File",
            20,
            ("Ctrl+Shift+N",),
            tip="Linear, hard margin and unscaled, with numbered points on a grid",
        ),
        Command(
            "new_number_line",
            "New number &line",
            partial(begin, editing.blank_number_line, NUMBER_LINE_HINT),
            "File",
            25,
            tip="A homework problem with one feature, to separate with a feature map of your own",
        ),
        Command(
            "new_regression", "New re&gression", partial(begin, editing.blank_regression), "File", 30, ("Ctrl+Shift+R",)
        ),
        Command(
            "new_novelty",
            "New novelty &detection",
            partial(begin, blank_novelty),
            "File",
            40,
            tip="Add unlabelled points, and see the frontier that encloses them",
        ),
        Command(
            "example_four_point_xor",
            FOUR_POINT_XOR,
            partial(start, four_point_xor, FOUR_POINT_XOR_HINT),
            "Examples",
            _place_in_menu(SAMPLES["xor"]) + 1,
            tip=FOUR_POINT_XOR_HINT,
        ),
        Command("generate", "&Size, noise and seed…", generate, "Examples", 400, ("Ctrl+G",)),
        *(
            Command(
                f"example_{name}",
                sample.title + TASK_SUFFIXES[sample.task],
                partial(start, partial(sample_project, name), sample.hint),
                "Examples",
                _place_in_menu(sample),
                tip=sample.hint,
            )
            for name, sample in SAMPLES.items()
        ),
    )
    window.commands.menu(REAL_DATA_MENU, 300)
    window.commands.add(
        *(
            Command(
                f"example_{name}",
                example.title,
                partial(start_real, name),
                REAL_DATA_MENU,
                0 if example.classes else 100,
                tip=example.hint,
            )
            for name, example in REAL_EXAMPLES.items()
        )
    )


def _place_in_menu(sample: Sample) -> int:
    """Return the order that groups two classes, then several classes, then regression and novelty detection."""
    if sample.task == "classify":
        return 100 if sample.class_names else 2 * list(SAMPLES.values()).index(sample)
    return 200 if sample.task == "regress" else 210


class SampleDialog(QDialog):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.setWindowTitle("Generate an example")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.sample = Choice("Example", [(name, sample.title) for name, sample in SAMPLES.items()], self._choose)
        self.sample.setMinimumContentsLength(22)
        self.count = WholeSpinBox(minimum=SIZES[0], maximum=SIZES[1], singleStep=10)
        self.noise = DecimalSpinBox(maximum=MOST_NOISE, singleStep=0.05, decimals=3)
        self.seed = WholeSpinBox(maximum=2**31 - 1)
        self.seed.setToolTip("The same seed gives the same points.")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        for title, field in (
            ("&Example", self.sample),
            ("&Points", self.count),
            ("&Noise", self.noise),
            ("&Seed", self.seed),
        ):
            form.addRow(title, field)
            field.setAccessibleName(title[1:])
        form.addRow(buttons)
        open_now = (name for name, sample in SAMPLES.items() if sample.title == window.session.project.title)
        self._choose(next(open_now, FIRST_EXAMPLE))

    def project(self) -> Project:
        return sample_project(self.sample.value, self.count.value(), self.noise.value(), self.seed.value())

    def _choose(self, name: str) -> None:
        self.sample.show_value(name)
        self.count.setValue(SAMPLES[name].size)
        self.noise.setValue(SAMPLES[name].noise)
