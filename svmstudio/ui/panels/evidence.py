"""The solution's figures, and the notes on it."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QFontMetrics

from svmstudio.analysis.class_wording import shown_facts, shown_model_title
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.messages import note_sentences
from svmstudio.analysis.report_table import ReportTable, shown_cell
from svmstudio.ui.panels.solution_text import LEFT, RIGHT_WRAPPED, WRAPPED, SolutionText, TextCell

GUTTER = 16


class Evidence(SolutionText):
    def report_table(self) -> ReportTable:
        say = self.session.say
        rows = [[say(fact.name), shown_cell(fact.value)] for fact in shown_facts(self.session.frame)]
        return ReportTable(shown_model_title(self.session.project), ["figure", "value"], rows)

    def add_cells(self, frame: Frame) -> None:
        theme = self.session.theme
        say = self.session.say
        width = self.width()
        metrics = QFontMetrics(theme.font())
        line = self.line_height
        half = (width - GUTTER) // 2
        facts = shown_facts(frame)
        pairs_fit = all(
            metrics.horizontalAdvance(f"{fact.name} {fact.value}") <= half for fact in facts if not fact.wide
        )
        on_right = False
        for fact in facts:
            has_own_line = fact.wide or not pairs_fit
            box = QRect(width - half if on_right else 0, self.bottom, width if has_own_line else half, line)
            value_box = box.adjusted(metrics.horizontalAdvance(f"{say(fact.name)} "), 0, 0, 0)
            if has_own_line:
                text_height = metrics.boundingRect(value_box, RIGHT_WRAPPED, fact.value).height()
                value_box.setHeight(line + text_height - metrics.height())
            self.cells += [
                TextCell(box, say(fact.name), theme.faint, LEFT, say(fact.meaning)),
                TextCell(value_box, fact.value, theme.ink, RIGHT_WRAPPED),
            ]
            on_right = not (on_right or has_own_line)
            if not on_right:
                self.bottom += value_box.height()
        for note in note_sentences(frame.shown.solution) if frame.shown.solution else ():
            box = metrics.boundingRect(QRect(0, self.bottom + 4, width, 1000), WRAPPED, say(note))
            self.cells.append(TextCell(QRect(0, box.top(), width, box.height()), say(note), theme.warning, WRAPPED))
            self.bottom = box.bottom() + 1
