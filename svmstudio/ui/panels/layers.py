"""The Model panel's tick boxes for the canvas's layers."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QToolButton

from svmstudio.ui.controls import SettingsWatcher
from svmstudio.ui.fold import Fold
from svmstudio.ui.layers import LAYER_OPTIONS, LayerBox, layer_applies
from svmstudio.ui.session import Session


class LayersFold(Fold):
    """Offers the common layers that apply. The button `more` is for a menu of them all."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Show on the canvas")
        self._session = session
        self.boxes = {
            layer: LayerBox(session, layer, option.short_title, option.tip)
            for layer, option in LAYER_OPTIONS.items()
            if option.short_title
        }
        self.more = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.more.setText("More ▾")
        self.more.setAccessibleName("More layers")
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(3)
        self._offered: list[LayerBox] = []
        self.column.addLayout(self._grid)
        self.column.addWidget(self.more, 0, Qt.AlignmentFlag.AlignLeft)
        for box in self.boxes.values():
            box.setParent(self.column.parentWidget())
        SettingsWatcher(self, session).changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        offered = [box for layer, box in self.boxes.items() if layer_applies(layer, self._session.frame)]
        if offered == self._offered:
            return
        self._offered = offered
        for box in self.boxes.values():
            self._grid.removeWidget(box)
            box.setVisible(box in offered)
        for index, box in enumerate(offered):
            self._grid.addWidget(box, *divmod(index, 2))
