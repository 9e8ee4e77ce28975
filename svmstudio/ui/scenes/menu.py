"""The Lessons menu: the lessons, the user's own scenes, and the exports for slides."""

from functools import partial
from pathlib import Path

from svmstudio.analysis import scenes
from svmstudio.analysis.lesson_writing import own_copy, with_scenes_added
from svmstudio.lessons.catalogue import LESSONS, lesson_after
from svmstudio.project.scenes import Scene
from svmstudio.ui.commands import Command
from svmstudio.ui.scenes import staging
from svmstudio.ui.scenes.clicker import Clicker
from svmstudio.ui.scenes.player import ScenePlayer
from svmstudio.ui.scenes.speaker_display import SpeakerDisplay
from svmstudio.ui.window import Window

LESSON_MENU = "Lessons/Start a lesson"


def install(window: Window) -> None:
    player = ScenePlayer(window)
    _add_lessons(window, player)
    clicker = Clicker(window, player)
    _add_playing(window, player, clicker)
    _add_speaker_view(window, clicker)
    _add_authoring(window, player)
    _add_copying(window, player)
    _add_exports(window, player)
    staging.install(window)


def _add_lessons(window: Window, player: ScenePlayer) -> None:
    session = window.session
    documents = window.documents

    def list_lessons() -> None:
        menu = window.commands.menu(LESSON_MENU)
        menu.popup(window.canvas.mapToGlobal(window.canvas.rect().topLeft()))
        menu.setActiveAction(menu.actions()[0])

    window.commands.add(
        *(
            Command(f"lesson_{number}", f"{number}.  {lesson.title}", partial(player.start_lesson, name), LESSON_MENU)
            for number, (name, lesson) in enumerate(LESSONS.items(), 1)
        ),
        Command("lessons", "Choose a lesson", list_lessons, keys=("Ctrl+Shift+L",)),
        Command(
            "next_lesson",
            "Next &lesson",
            lambda: player.start_lesson(lesson_after(session.project)),
            "Lessons",
            10,
            ("Ctrl+PgDown",),
            "page-next-outline",
            enabled=lambda: lesson_after(session.project),
        ),
        Command(
            "come_back",
            "&Back to my work",
            documents.come_back,
            "Lessons",
            20,
            ("Ctrl+Shift+B",),
            "exit-to-app",
            short="My work",
            tip="Leave the lessons, and go back to what was open before them",
            enabled=lambda: documents.set_aside is not None,
        ),
    )


def _add_playing(window: Window, player: ScenePlayer, clicker: Clicker) -> None:
    session = window.session

    def can_step() -> bool:
        # A presentation remote sends Page Down. If no command took that key, it would move the focused slider.
        has_steps = session.project.view.page in ("derivation", "smo")
        return bool(session.project.scenes) or has_steps or window.commands["present"].isChecked()

    def has_draft() -> bool:
        scene = scenes.current(session.project)
        return bool(scene and scene.draft and not scenes.is_changed(session.project))

    def answer() -> None:
        if form := clicker.question:
            form.take_keyboard()

    window.commands.add(
        Command(
            "next_scene", "&Next", clicker.forward, "Lessons", 100, ("PgDown",), "chevron-right",
            tip="The next step, then the answer, then the next scene, then the next lesson", enabled=can_step,
        ),
        Command(
            "previous_scene", "&Previous", clicker.back, "Lessons", 105, ("PgUp",), "chevron-left",
            tip="Go back one step", enabled=can_step,
        ),
        Command(
            "skip_forward", "S&kip to the next scene", clicker.next_scene, "Lessons", 110, ("Shift+PgDown",),
            enabled=lambda: session.project.scenes,
        ),
        Command(
            "skip_back", "Skip to the scene be&fore", clicker.previous_scene, "Lessons", 115, ("Shift+PgUp",),
            enabled=lambda: session.project.scenes,
        ),
        Command(
            "answer_question", "Answer the &question", answer, "Lessons", 120, ("Q",),
            enabled=lambda: (scene := scenes.current(session.project)) and scene.question,
        ),
        Command(
            "reset_scene", "&Reset the scene", partial(player.apply, "Reset scene", scenes.reset), "Lessons", 130,
            ("R",), "restore", short="Reset", tip="Put the scene back as it was captured",
            enabled=lambda: scenes.is_changed(session.project),
        ),
        Command(
            "resume_scene", "Bring back &my changes", partial(player.apply, "Bring back changes", scenes.resumed),
            "Lessons", 140, (), "history", short="My changes", tip="Show this scene as you last left it",
            enabled=has_draft,
        ),
    )  # fmt: skip


def _add_speaker_view(window: Window, clicker: Clicker) -> None:
    speaker = SpeakerDisplay(window, clicker)
    window.commands.add(
        Command(
            "speaker_view", "Speaker’s &view", speaker.toggle, "Lessons", 160, ("N",),
            tip="Your notes, the answer and the next scene, for a second display", checked=lambda: speaker.is_open,
        )
    )  # fmt: skip


def _add_authoring(window: Window, player: ScenePlayer) -> None:
    def edit() -> None:
        from svmstudio.ui.scenes.editor import SceneEditor

        editor = window.findChild(SceneEditor) or SceneEditor(window, player)
        editor.show()
        editor.activateWindow()

    window.commands.add(
        Command(
            "capture_scene", "&Capture a scene", player.capture, "Lessons", 200, ("Ctrl+Shift+C",),
            tip="Keep the points, the model and the view as a new scene, after this one",
        ),
        Command(
            "update_scene", "&Update this scene", partial(player.apply, "Update scene", scenes.updated), "Lessons", 210,
            tip="Replace this scene with what is on show", enabled=lambda: window.session.project.scenes,
        ),
        Command(
            "edit_scenes", "&Edit scenes…", edit, "Lessons", 220, (), "pencil-outline", short="Edit",
            tip="Titles, captions, questions, controls and order",
        ),
    )  # fmt: skip


def _add_copying(window: Window, player: ScenePlayer) -> None:
    session = window.session
    copied: list[Scene] = []

    def copy() -> None:
        player.leaving.emit()
        copied[:] = [session.project.scenes[session.project.scene]]
        session.noticed.emit("The scene is copied. Lessons ▸ Paste the scene adds it to this lesson or another.")

    def paste() -> None:
        player.apply("Paste scene", lambda project: with_scenes_added(project, copied))

    def borrow() -> None:
        from svmstudio.ui.scenes.borrowing import BorrowDialog

        BorrowDialog(window, player).open()

    def start_editing() -> None:
        window.commands["edit_scenes"].trigger()
        session.noticed.emit("This copy is yours to change and save.")

    def edit_copy() -> None:
        window.documents.start_new(own_copy(session.committed), start_editing)

    def show_panels() -> None:
        """New data needs the Model panel, and the canvas even if the scene is one of text."""
        if not window.commands["show_panels"].isChecked():
            window.commands["show_panels"].trigger()

    window.documents.lesson_data_opened.connect(show_panels)
    window.commands.add(
        Command("copy_scene", "Cop&y this scene", copy, "Lessons", 300, enabled=lambda: session.project.scenes),
        Command("paste_scene", "Paste the &scene", paste, "Lessons", 310, enabled=lambda: copied),
        Command("borrow_scenes", "A&dd scenes from another lesson…", borrow, "Lessons", 320),
        Command(
            "copy_lesson", "Start my &own from this lesson", edit_copy, "Lessons", 330,
            tip="Make a copy of this built-in lesson, to rewrite and save",
            enabled=lambda: window.documents.set_aside is not None and session.project.scenes,
        ),
    )  # fmt: skip


def _add_exports(window: Window, player: ScenePlayer) -> None:
    session = window.session

    def slides(*, with_answers: bool) -> None:
        def save(path: Path) -> None:
            from svmstudio.ui.exporting.saving import save_long_export
            from svmstudio.ui.scenes.slides import write_slides

            title = window.documents.name
            save_long_export(
                window, path, write_slides, window.build_another, path, title, session.committed, with_answers
            )

        player.finish_editing()
        ending = "-slides" if with_answers else "-handout"
        window.documents.ask_destination("Export the scenes", {"PDF document": ".pdf"}, save, ending)

    def sweep() -> None:
        from svmstudio.ui.scenes.sweep import SweepDialog

        SweepDialog(window).open()

    window.commands.menu("File/Export", 300)
    window.commands.add(
        Command(
            "export_slides", "Scenes as PDF sli&des…", partial(slides, with_answers=True), "File/Export", 800,
            enabled=lambda: session.project.scenes,
        ),
        Command(
            "export_handout", "Scenes as PDF slides, without answers…", partial(slides, with_answers=False),
            "File/Export", 805, enabled=lambda: session.project.scenes,
        ),
        Command(
            "export_sweep", "Sweep of C, ν or γ as a &GIF…", sweep, "File/Export", 810,
            enabled=lambda: len(session.project.data) and not session.frame.is_hidden,
        ),
    )  # fmt: skip
