"""The SVM as a loss plus a penalty, beside other losses and other linear classifiers."""

from svmstudio.lessons.authoring import (
    EIGHT_POINTS,
    POSITIVE,
    SLACK_VIEW,
    WITH_STRAY,
    hidden,
    label,
    linear,
    only,
    sample,
    scene,
    showing,
    step,
)
from svmstudio.project.scenes import Scene


def scenes() -> list[Scene]:
    mixed = sample("overlapping", 40)
    compared = only("boundary", "legend", "logistic", "lda", window=(-3.0, 7.0, -3.0, 5.0))
    return [
        scene(
            "Slack is a loss",
            r"A point's slack is how far its margin $yf$ falls short of 1: $$\xi = \max(0, 1 - yf)$$",
            (WITH_STRAY, linear(1), SLACK_VIEW),
            labels=(label("slack", 9),),
            steps=(
                step(
                    "As a function of $yf$, this is the **hinge loss**: the thick solid line. "
                    "Point 9 has $yf$ = [−1.5|margin 9], so its loss is [2.5|slack 9].",
                    state=(WITH_STRAY, linear(1), showing(page="losses", fills_window=True, selection=(9,))),
                ),
            ),
            notes="The loss is 0 for a point on or beyond its own margin. The other curves come two scenes later.",
        ),
        scene(
            "Loss plus penalty",
            "Put the hinge loss in place of the slack, and the constraints are no longer needed:\n"
            r"$$\min_{\beta_0,\beta}\ \frac{1}{2}\|\beta\|^2 + C\sum_i \max(0, 1 - y_if(x_i))$$",
            (WITH_STRAY, linear(1), SLACK_VIEW),
            layout="text",
            steps=(
                step(
                    r"Divide by $C$, and write $\lambda = 1/(2C)$:"
                    "\n"
                    r"$$\min_{\beta_0,\beta}\ \sum_i \max(0, 1 - y_if(x_i)) + \lambda\|\beta\|^2$$"
                ),
                step("This is a **loss** plus a **penalty**, as in ridge regression."),
            ),
            notes="A large λ is a small C: a wider margin, with more slack.",
        ),
        scene(
            "Other losses",
            "The count of errors is a step in $m = yf$, which is hard to minimise. So we use another loss.",
            (mixed, linear(1), showing(page="losses")),
            layout="view",
            steps=(
                step(
                    r"- hinge: $\max(0, 1 - m)$"
                    "\n"
                    r"- binomial: $\log(1 + e^{-2m})$"
                    "\n"
                    r"- exponential: $e^{-m}$"
                    "\n"
                    r"- squared error: $(1 + e^{2m})^{-2}$"
                ),
                step(r"Of these, only the hinge is exactly 0 for $m > 1$. That is why those points have $\mu = 0$."),
            ),
            notes="Logistic regression minimises the binomial loss, and AdaBoost the exponential. "
            "Here f is half the log-odds, so P = 1/(1 + exp(−2f)). The squared error is that of P.",
        ),
        scene(
            "SVM, logistic regression and LDA",
            "Logistic regression and linear discriminant analysis (LDA) also give a line. "
            "The SVM's is the solid one. Now point 41 moves far away.",
            (mixed.adding([(2.5, 0.5)], POSITIVE), linear(1), compared),
            labels=(label("point", 41),),
            steps=(
                step(
                    "- The **SVM** does not change while the point has $yf > 1$.\n"
                    "- **Logistic regression** changes very little.\n"
                    "- **LDA** turns, since it uses means and covariances.",
                    state=(mixed.adding([(6.0, 4.5)], POSITIVE), linear(1), compared),
                ),
            ),
            suggestion="Drag point 41 yourself.",
            notes="The point's hinge loss stays 0, and its binomial loss is almost 0.",
        ),
        scene(
            "Your turn",
            r"$$\beta = [(0.5, 0.5)|given weights]$$ $$\beta_0 = [−2|given intercept]$$"
            "\n\n"
            r"Point 9 is of class +1. All the other points have $yf \geq 1$.",
            (EIGHT_POINTS.adding([(-1, 1)], POSITIVE), linear(1), hidden(SLACK_VIEW)),
            labels=(label("point", 9),),
            ask=(
                "What is the total hinge loss?",
                "total_slack",
                "It all comes from point 9, where $yf$ = [−2|margin 9]. The count of errors is only [1|errors].",
            ),
            notes="f = −2 − 0.5 + 0.5 = −2, and the loss is 1 − (−2).",
        ),
    ]
