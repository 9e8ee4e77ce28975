"""Data with many features: handwritten threes and eights."""

from dataclasses import replace

import numpy as np

from svmstudio.core.tuning.splits import holding_out
from svmstudio.files.examples import real_example
from svmstudio.lessons.authoring import HARD, choice, label, only, scene, showing, step
from svmstudio.project.scenes import Scene

DIGIT_SUPPORT_VECTORS = (
    75, 94, 106, 109, 117, 118, 121, 127, 148, 160, 175, 178, 181,
    186, 229, 251, 280, 289, 298, 319, 320, 326, 336, 344, 345,
)  # fmt: skip
"""Point numbers. They are listed so that opening the lesson needs no solve; a test checks them."""
MISREAD_DIGITS = (91, 224, 343)


def scenes() -> list[Scene]:
    data = holding_out(real_example("digits").data, 0.3, 0)
    training = data.taking(~data.test)
    reduced = data.taking(data.test | np.isin(data.ids, DIGIT_SUPPORT_VECTORS))
    view = showing(projection="margin")
    tested = only("field", "boundary", "margins", "legend", projection="margin")
    return [
        scene(
            "An image is a point",
            "An image of a handwritten three or eight has [64|features] pixels. "
            "So it is a point in [64|features] dimensions.",
            (training, HARD, only("field", "boundary", "legend", projection="margin")),
            labels=(label("picture", 272), label("picture", 206)),
            steps=(
                step(
                    "We cannot draw that space, but we can place each image by its $f(x)$. "
                    "A hyperplane separates all [250|training] training images."
                ),
            ),
            notes="Each feature is one pixel's darkness. The vertical axis only spreads the points out.",
        ),
        scene(
            "The support vectors are the images nearest the boundary",
            "",
            (training, HARD, replace(view, page="pictures")),
            layout="view",
            notes="Only 25 of the 250 training images are support vectors. Ask the class to read a few of them.",
        ),
        scene(
            "The weights are an image too",
            "β has one weight for each pixel. Ink on a blue pixel counts for an eight, "
            "and ink on an orange pixel for a three.",
            (training, HARD, replace(view, page="pictures", selection=(206,))),
            layout="view",
            steps=(step("An eight has ink on the left, where a three is open. The bluest pixels are there."),),
            suggestion="Click an image to see it beside β.",
            notes="β is the sum of the support vectors, each times its μy.",
        ),
        scene(
            "Testing on new images",
            "In many dimensions it is easy to separate the training points, so that proves little. "
            "The [107|held_out] hollow points are test images.",
            (data, HARD, tested),
            steps=(
                step(
                    "It misclassifies [3|test_errors] of them: threes that it reads as eights.",
                    *(label("picture", number) for number in MISREAD_DIGITS),
                    state=(data, HARD, replace(tested, layers=tested.layers | {"errors"})),
                ),
            ),
            notes="The wide margin is what helps on new images. All three errors lie inside it.",
        ),
        scene(
            "Your turn",
            "Suppose that we keep only the [25|support] ringed support vectors for training, and fit again.",
            (data, HARD, view),
            question=choice(
                "How many test errors will there be?",
                ("More", "The same number", "Fewer"),
                "B",
                r"The other images have $\mu = 0$, so the solution does not change.",
            ),
            notes="Take a vote. The next scene does it.",
        ),
        scene(
            "The support vectors are enough",
            "Training on all the support vectors, and nothing else, gives the same $f$ and the same errors.",
            (reduced, HARD, replace(view, layers=view.layers | {"errors"})),
            readouts=("support", "test_errors"),
            suggestion="Click a support vector, and press Delete. Now the model changes.",
            notes="We could not have picked these images before the first fit.",
        ),
    ]
