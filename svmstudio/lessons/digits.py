"""The lesson “Many dimensions: digits”."""

from dataclasses import replace

import numpy as np

from svmstudio.core.tuning.splits import holding_out
from svmstudio.files.examples import real_example
from svmstudio.lessons.authoring import (
    HARD,
    hidden,
    scene,
    showing,
)
from svmstudio.project.scenes import Scene

DIGIT_SUPPORT_VECTORS = (
    75, 94, 106, 109, 117, 118, 121, 127, 148, 160, 175, 178, 181,
    186, 229, 251, 280, 289, 298, 319, 320, 326, 336, 344, 345,
)  # fmt: skip
"""Point numbers. They are listed so that opening the lesson needs no solve; a test checks them."""


def scenes() -> list[Scene]:
    data = holding_out(real_example("digits").data, 0.3, 0)
    reduced = data.taking(data.test | np.isin(data.ids, DIGIT_SUPPORT_VECTORS))
    view = showing(projection="margin")
    return [
        scene(
            "A picture is a point",
            "A scan of a handwritten three or eight has [64|features] pixels, so it is a point in [64|features] "
            "dimensions. We cannot draw that, but we can place each scan by its f(x). A flat boundary separates all "
            "[250|training] that were fitted.",
            (data, HARD, view),
        ),
        scene(
            "The hard cases decide",
            "Only [25|support] of the scans are support vectors: the threes most like eights, and the "
            "eights most like threes. The rest could be thrown away.",
            (data, HARD, replace(view, page="pictures")),
            suggestion="Click a scan to find its point.",
        ),
        scene(
            "Does it read new handwriting?",
            "With so many dimensions, separating the training points is easy, and proves little. The wide"
            " margin is what helps: of [107|held_out] unseen scans, it misreads [3|test_errors].",
            (data, HARD, replace(view, page="testing")),
            "kernel",
            "gamma",
            "degree",
            suggestion="Another kernel.",
        ),
        scene(
            "Your turn",
            "It misread [3|given test_errors] of the [107|held_out] test scans. Now keep only its support"
            " vectors for training, and fit again.",
            (reduced, HARD, hidden(replace(view, page="testing"))),
            ask=(
                "How many test scans will it misread now?",
                "test_errors",
                "The same ones, since it is the same model: [25|training] scans hold all that it learnt.",
            ),
        ),
    ]
