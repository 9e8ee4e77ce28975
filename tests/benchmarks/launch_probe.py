"""Starts the application as the command does, prints the time of the first solved paint, and leaves."""

import gc
import os
import time

from svmstudio.cli.main import main

freeze = gc.freeze


def freeze_then_watch():
    """The launch calls this just before its event loop. Importing the canvas any earlier would change the launch."""
    freeze()
    from svmstudio.ui.canvas.canvas import Canvas

    draw = Canvas.draw

    def draw_and_leave(canvas, sketch):
        draw(canvas, sketch)
        if canvas.frame.current_solution:
            print(time.time(), flush=True)
            os._exit(0)

    Canvas.draw = draw_and_leave


if __name__ == "__main__":
    gc.freeze = freeze_then_watch
    main([])
