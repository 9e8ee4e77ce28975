"""What Page Down and Page Up do. A presentation remote sends these, so they run a whole lecture."""

from enum import Enum
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from svmstudio.analysis import scenes
from svmstudio.lessons.catalogue import LESSONS, lesson_after, lesson_before
from svmstudio.ui.pages.page import Page
from svmstudio.ui.scenes.player import ScenePlayer
from svmstudio.ui.window import Window

if TYPE_CHECKING:
    from svmstudio.ui.scenes.question_form import QuestionForm


class Click(Enum):
    """What a click forwards can do, in the order in which these are tried. The values are for the speaker."""

    STEP = "the next step"
    VIEW_STEP = "the view's next step"
    REVEAL = "the answer"
    SCENE = "the next scene"
    LESSON = "the next lesson"
    NOTHING = "nothing more"


class Clicker(QObject):
    """Each click back takes back one click forwards."""

    def __init__(self, window: Window, player: ScenePlayer) -> None:
        super().__init__(window)
        self._window = window
        self._session = window.session
        self._player = player

    @property
    def next_click(self) -> Click:
        project = self._session.project
        if scenes.steps_left(project):
            return Click.STEP
        if self._page and self._page.can_advance(1):
            return Click.VIEW_STEP
        if self._session.frame.is_hidden or (self.question and not self.question.is_answered):
            return Click.REVEAL
        if project.scene + 1 < len(project.scenes):
            return Click.SCENE
        return Click.LESSON if lesson_after(project) else Click.NOTHING

    def forward(self) -> None:
        if self._lift_blank():
            return
        self._finish_editing()
        project = self._session.project
        page = self._page
        click = self.next_click
        if click is Click.STEP:
            self._go_to_step(project.step + 1)
        elif click is Click.VIEW_STEP and self._page:
            self._page.advance(1)
        elif click is Click.REVEAL:
            self._reveal()
        else:
            self.next_scene()
        if self._page and (self._page is not page or self._session.project.settings != project.settings):
            self._page.introduce()

    def back(self) -> None:
        if self._lift_blank():
            return
        self._finish_editing()
        project = self._session.project
        if self._take_back_reveal():
            return
        if self._page and not scenes.steps_left(project) and self._page.can_advance(-1):
            self._page.advance(-1)
        elif project.step:
            self._go_to_step(project.step - 1)
        elif project.scene:
            self._show_end_of(project.scene - 1)
        elif earlier := lesson_before(project):
            self._enter(earlier, at_end=True)
        else:
            self._say_no_more("start")

    def next_scene(self) -> None:
        """Go on, past any steps and answer that this scene has left."""
        project = self._session.project
        if project.scene + 1 < len(project.scenes):
            self._player.go_to(project.scene + 1)
        elif later := lesson_after(project):
            self._enter(later, at_end=False)
        else:
            self._say_no_more("end")

    def previous_scene(self) -> None:
        """Go to the start of the scene before."""
        self._player.go_to(max(self._session.project.scene - 1, 0))

    @property
    def _page(self) -> Page | None:
        page = self._window.sidebar.page
        return page if page and page.isVisible() else None

    @property
    def question(self) -> "QuestionForm | None":
        """The form of the scene's question. It is imported late, which keeps start-up short."""
        scene = scenes.current(self._session.project)
        if not (scene and scene.question):
            return None
        from svmstudio.ui.scenes.question_form import QuestionForm

        return self._window.findChild(QuestionForm)

    def _lift_blank(self) -> bool:
        """Bring back a blanked screen, and return whether it was blank. The speaker's window sends such clicks."""
        blank = self._window.commands["blank"]
        was_blank = blank.isChecked()
        if was_blank:
            blank.trigger()
        return was_blank

    def _finish_editing(self) -> None:
        # Without scenes, the open view keeps the keyboard.
        if self._session.project.scenes:
            self._player.finish_editing()

    def _go_to_step(self, step: int) -> None:
        self._player.apply("Go to another step", lambda project: scenes.at_step(project, step))

    def _reveal(self) -> None:
        if self._session.frame.is_hidden:
            self._window.commands["hide_answer"].trigger()
        if self.question and not self.question.is_answered:
            self.question.tell_answer()

    def _take_back_reveal(self) -> bool:
        """Hide again what the scene had hidden or asked, and return whether any of that was on show."""
        project = self._session.project
        scene = scenes.current(project)
        if not scene or scenes.steps_left(project):
            return False
        was_answered = bool(self.question and self.question.is_answered)
        was_revealed = scenes.starts_hidden(scene, project.step) and not self._session.frame.is_hidden
        if self.question:
            self.question.ask_again()
        if was_revealed:
            self._window.commands["hide_answer"].trigger()
        return was_answered or was_revealed

    def _show_end_of(self, index: int) -> None:
        """Show a scene as the clicks forwards would have left it."""
        self._player.go_to(index, len(self._session.project.scenes[index].steps))
        while self.next_click in (Click.VIEW_STEP, Click.REVEAL):
            self.forward()

    def _enter(self, name: str, *, at_end: bool) -> None:
        """Show the start or the end of a lesson: the user's saved copy if that was set aside, or else the built-in."""

        def arrive() -> None:
            project = self._session.project
            if at_end:
                self._show_end_of(len(project.scenes) - 1)
            elif project.scene or project.step or scenes.is_changed(project):
                self._player.go_to(0)
            self._session.noticed.emit(f"Lesson {list(LESSONS).index(name) + 1}: {project.title}")

        waiting = self._window.documents.set_aside
        if waiting and waiting.scenes and waiting.title == LESSONS[name].title:
            self._window.documents.come_back(arrive)
        else:
            self._player.start_lesson(name, arrive)

    def _say_no_more(self, end: str) -> None:
        if self._session.project.scenes:
            self._session.noticed.emit(f"This is the {end} of the lesson.")
        elif not self._page:
            self._session.noticed.emit("There are no scenes here. Capture some, or start a lesson.")
