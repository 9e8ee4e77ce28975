"""Edits the class column of the table as a list of the classes, where there are several."""

from PySide6.QtWidgets import QComboBox, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from svmstudio.ui.charts.marks import look_icon
from svmstudio.ui.panels.table_model import Index, MultiplierModel
from svmstudio.ui.session import Session


class ClassDelegate(QStyledItemDelegate):
    def __init__(self, session: Session, source: MultiplierModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._source = source

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        project = self._session.project
        if not (project.data.is_multiclass and self._source.columns[index.column()].look == "class"):
            return super().createEditor(parent, option, index)
        editor = QComboBox(parent)
        editor.setAccessibleName("Class")
        for look in project.looks:
            editor.addItem(look_icon(self._session.theme, look), look.name)
        editor.setCurrentIndex(int(project.data.y[self._source.project_rows(index)[0]]))
        editor.setMinimumWidth(min(editor.sizeHint().width(), parent.width() // 2))
        editor.activated.connect(self._finish)
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if not isinstance(editor, QComboBox):
            super().setEditorData(editor, index)

    def _finish(self) -> None:
        editor = self.sender()
        self.commitData.emit(editor)
        self.closeEditor.emit(editor)
