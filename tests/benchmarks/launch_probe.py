"""Starts the application as the command does, prints the time of the first solved paint, and leaves."""

import os
import time

from svmstudio.cli.main import main
from svmstudio.worker.process import Worker

start_worker = Worker.__init__


def start_worker_then_watch(self, **options):
    """The canvas is imported only once the worker is on its way, as in a real launch."""
    start_worker(self, **options)
    from svmstudio.ui.canvas.canvas import Canvas

    draw = Canvas.draw

    def draw_and_leave(canvas, sketch):
        draw(canvas, sketch)
        if canvas.frame.current_solution:
            print(time.time(), flush=True)
            os._exit(0)

    Canvas.draw = draw_and_leave


if __name__ == "__main__":
    Worker.__init__ = start_worker_then_watch
    main([])
