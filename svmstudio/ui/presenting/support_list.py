"""Replaces the Solution panel while presenting: a few figures, and the support vectors' multipliers."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from svmstudio.analysis.class_wording import explain_whole_model, shown_facts
from svmstudio.analysis.messages import note_sentences
from svmstudio.analysis.wording import explain_multiplier
from svmstudio.ui.panels.table import MultiplierTable
from svmstudio.ui.panels.table_model import FILTERS
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import ScrollingPanel, label, tooltip

OMITTED_FACTS = ("Primal", "Dual", "Gap")
SHOWN_COLUMNS = 4
SHOWN_CLASS_COLUMNS = 3


class SupportList(ScrollingPanel):
    def __init__(self, session: Session) -> None:
        super().__init__("Solution")
        self._session = session
        self.facts = label(wrap=True)
        self.remark = label(wrap=True)
        self.table = MultiplierTable(session)
        self.table.source.setParent(self.table)
        self.table.setObjectName("support_vectors")
        self.table.setAccessibleName("Multipliers of the support vectors")
        self.table.horizontalHeader().setStretchLastSection(False)
        self.table.source.wanted = FILTERS["Support vectors"]
        self.table.refresh()
        body = QWidget()
        column = QVBoxLayout(body)
        column.setContentsMargins(0, 4, 0, 0)
        column.addWidget(self.facts)
        column.addWidget(self.table, 1)
        column.addWidget(self.remark)
        column.addStretch()
        self.setWidget(body)
        session.paced.connect(self._follow)
        session.restyled.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        frame = self._session.frame.shown
        say = self._session.say
        for index in range(len(self.table.source.columns)):
            self.table.setColumnHidden(
                index, index >= (SHOWN_CLASS_COLUMNS if frame.shows_whole_model else SHOWN_COLUMNS)
            )
        facts = [fact for fact in shown_facts(frame) if fact.name not in OMITTED_FACTS]
        is_scene = bool(self._session.project.scenes)
        # A scene's answer comes with the next click, or on the next slide.
        prompt = "Make a prediction first." if is_scene else "Make a prediction, then press H to reveal the answer."
        remark = prompt if frame.is_hidden else ""
        if frame.solution:
            data = frame.analysed_data
            solution = frame.solution
            rows = data.rows_of(frame.project.view.selection)
            if len(rows) == 1 and frame.machine and frame.machine.solved:
                remark = say(explain_multiplier(data, solution, int(rows[0])))
            else:
                remark = say(" ".join(note_sentences(solution)))
        elif frame.tally:
            remark = explain_whole_model(frame)
        self.facts.setText(say("\n".join(f"{fact.name}: {fact.value}" for fact in facts)))
        self.facts.setToolTip("".join(tooltip(say(f"{fact.name}. {fact.meaning}")) for fact in facts))
        self.remark.setText(remark)
        # A scene chooses its own readouts.
        self.facts.setVisible(bool(facts) and not is_scene)
        self.table.setVisible(bool(facts))
        self.remark.setVisible(bool(remark))
