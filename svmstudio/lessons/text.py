"""Texts as points: the bag of words, and a linear SVM on it."""

from svmstudio.core.defaults import learnt_from_training
from svmstudio.core.tuning.splits import holding_out
from svmstudio.files.examples import real_example
from svmstudio.lessons.authoring import choice, only, scene, showing, step, with_layers
from svmstudio.project.scenes import Scene
from svmstudio.project.view import View


def _classifying(message: str) -> View:
    return showing(projection="margin", page="words", message=message)


def scenes() -> list[Scene]:
    example = real_example("wordnet")
    data, model = learnt_from_training(holding_out(example.data, 0.25, 0), example.settings)
    margins = only("boundary", "margins", "band", "legend", projection="margin")
    return [
        scene(
            "A text is a point",
            "Give each word a feature, and count it. This **bag of words** forgets the order.\n\n"
            "| | the | bird | eats | seed | tree |\n|---|:-:|:-:|:-:|:-:|:-:|\n"
            "| *the bird eats the seed* | 2 | 1 | 1 | 1 | 0 |\n| *the tree* | 1 | 0 | 0 | 0 | 1 |",
            (data, model, margins),
            layout="text",
            steps=(step("**tf-idf** then gives rare words more weight, and scales each text to length 1."),),
            notes="tf is the term frequency, and idf the inverse document frequency. The inner product of two texts is "
            "then the cosine of their angle.",
        ),
        scene(
            "More words than texts",
            "We train on [450|training] definitions of animals and plants, which use [1661|features] words. Each is "
            "placed here by its $f$.",
            (data, model, margins),
            steps=(
                step("In so many dimensions, a hyperplane separates them. The linear kernel is enough."),
                step(
                    "Of the [150|held_out] test texts, drawn hollow, [15|test_errors] are misclassified.",
                    state=(data, model, with_layers(margins, "errors")),
                ),
            ),
            readouts=("errors",),
            notes="Hollow points are held out. The vocabulary comes from the training texts alone. Nearly every "
            "feature of a text is 0, so the fit is quick.",
        ),
        scene(
            "Each word has a weight",
            "β has one weight for each word. Positive weights point to *plant*, and negative ones to *animal*.\n\n"
            "Nobody told the SVM what the words mean.",
            (data, model, _classifying("")),
            layout="view",
            notes="Ask for guesses first. Why “type”? Many of these animals are defined as the type genus of a "
            "family. The SVM learns the wording of its texts as well as their subject.",
        ),
        scene(
            "Classifying a new text",
            r"$f$ is $\beta_0$ plus each word's weight times its tf-idf value. An unknown word adds nothing.",
            (data, model, _classifying("a small bird with a long tail")),
            layout="view",
            steps=(
                step(
                    "The SVM does not read the sentence. Enough words about plants outweigh the bird.",
                    state=(data, model, _classifying("a bird that eats the leaves and flowers of trees")),
                ),
            ),
            suggestion="Type a definition that fools it.",
            notes="Each word is coloured by the class that it points to.",
        ),
        scene(
            "Your turn",
            "Here are two new definitions:\n\n1. *a plant that eats an insect*\n2. *an insect that eats a plant*",
            (data, model, margins),
            layout="text",
            question=choice(
                "Which text has the larger $f$, towards *plant*?",
                ("The first", "The second", "Neither"),
                "C",
                "They have the same words, so they are the same point. Word pairs as features could tell them apart.",
            ),
            notes="Word pairs are an option when texts are opened.",
        ),
    ]
