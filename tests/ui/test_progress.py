from svmstudio.ui.progress import ProgressBar
from tests.driver import wait_until


class CountedBar(ProgressBar):
    paints = 0

    def paintEvent(self, event):
        self.paints += 1
        super().paintEvent(event)


def test_progress_is_painted_only_after_the_change_that_it_is_part_of(qtbot):
    bar = CountedBar()
    qtbot.addWidget(bar)
    bar.show()
    for share in (0.5, 1.0, 0.0, 0.25):
        wait_until(lambda: bar.paints)
        bar.paints = 0
        bar.show_share(share)
        assert not bar.paints
    assert (bar.value(), bar.maximum()) == (250, 1000)
