"""A lesson on the soft margin: the cost C, the dual's upper bound, the KKT conditions and other forms."""

from dataclasses import replace

from svmstudio.lessons.authoring import (
    GRID_WINDOW,
    WITH_STRAY,
    choice,
    label,
    linear,
    only,
    sample,
    scene,
    step,
    with_layers,
)
from svmstudio.project.scenes import Scene
from svmstudio.project.view import DerivationPlace, View


def scenes() -> list[Scene]:
    outlier = sample("outlier")
    stray = len(outlier)
    mixed = sample("overlapping", 40)
    rings = only("field", "boundary", "margins", "band", "support")
    view = with_layers(rings, "slack")
    grid = with_layers(replace(view, window=GRID_WINDOW, snap=True), "grid")

    def derivation_at(line: str) -> View:
        return View(page="derivation", fills_window=True, derivation=DerivationPlace(line, has_numbers=False))

    return [
        scene(
            "A cost for slack",
            r"The **soft margin** minimises $$\tfrac{1}{2}\|\beta\|^2 + C\sum_i \xi_i$$ "
            "A large $C$ makes slack expensive, so one outlier narrows the margin.",
            (outlier, linear(100), view),
            "cost",
            labels=(label("point", stray, text="outlier"),),
            steps=(
                step(
                    "A smaller $C$ accepts an error in return for a wider margin.",
                    state=(outlier, linear(1), view),
                ),
            ),
            readouts=("width", "errors"),
            suggestion="Move the slider for $C$.",
            notes="As $C$ grows, the soft margin becomes the hard margin, if there is one. A large $C$ has low bias "
            "and high variance.",
        ),
        scene(
            "The dual gains an upper bound",
            "The Lagrangian gains the cost of slack, "
            r"and a multiplier $\nu_i \ge 0$ for each constraint $\xi_i \ge 0$.",
            (WITH_STRAY, linear(1), derivation_at("lagrangian.definition")),
            steps=(
                step(
                    r"Its derivative with respect to $\xi_i$ must be 0.",
                    state=(WITH_STRAY, linear(1), derivation_at("derivatives.slack")),
                ),
                step(
                    r"The dual is the same as before, except that $$0 \le \mu_i \le C$$",
                    state=(WITH_STRAY, linear(1), derivation_at("dual.constraints")),
                ),
            ),
            notes=r"Both $\xi$ and $\nu$ drop out of the dual. The bound limits the influence of any one point.",
        ),
        scene(
            "Three kinds of point",
            "The KKT conditions give three cases. Here $C$ = [1|cost].\n\n"
            r"$\mu = 0$: on or outside the margin, $y \cdot f \ge 1$.",
            (WITH_STRAY, linear(1), grid),
            "cost",
            labels=(label("multiplier", 3),),
            steps=(
                step(
                    r"$0 < \mu < C$: a **free** support vector (solid ring), with $y \cdot f = 1$.",
                    label("multiplier", 1),
                ),
                step(r"$\mu = C$: **at the bound** (dashed ring), with $y \cdot f \le 1$.", label("multiplier", 9)),
            ),
            suggestion="Lower $C$, and see which points reach the bound.",
            notes=r"The conditions are $\mu_i (y_i f(x_i) - 1 + \xi_i) = 0$ and $(C - \mu_i)\,\xi_i = 0$. "
            r"Any free support vector gives $\beta_0$.",
        ),
        scene(
            "Your turn: a misclassified point",
            "Point 9 is misclassified. Suppose that it moves further into the other class.",
            (WITH_STRAY, linear(1), grid),
            labels=(label("multiplier", 9),),
            question=choice(
                "What happens to its multiplier?",
                ("It grows", "It stays the same", "It falls to 0"),
                "B",
                r"The KKT conditions include $(C - \mu_i)\,\xi_i = 0$. So any point with slack has $\mu_i = C$.",
            ),
            notes="After the answer, drag point 9 to the left to show it.",
        ),
        scene(
            "A smaller C gives more support vectors",
            "With a large $C$ the margin is narrow, and few points are support vectors: the ringed ones.",
            (mixed, linear(100), rings),
            "cost",
            steps=(
                step(
                    "With a small $C$ it is wide, and many are. The boundary then varies less from one sample "
                    "to the next.",
                    state=(mixed, linear(0.05), rings),
                ),
            ),
            readouts=("support", "width"),
            suggestion="Move the slider for $C$.",
            notes="The width never falls as $C$ falls, but the count of support vectors is only a trend. "
            "The training error cannot choose $C$. Cross-validation does, in a later lesson.",
        ),
        scene(
            "Squared slack",
            r"Slack can have an exponent $k \ge 1$: $$\tfrac{1}{2}\|\beta\|^2 + C\sum_i \xi_i^k$$ "
            r"With $k = 1$, the outlier's $\mu$ stops at $C$.",
            (outlier, linear(1), view),
            "slack_exponent",
            labels=(label("multiplier", stray, text=f"outlier's μ = {{{{mu {stray}}}}}"),),
            steps=(
                step(
                    r"With $k = 2$ there is no bound, and $\mu_i = 2C\xi_i$. An outlier has more influence.",
                    state=(outlier, linear(1, slack_exponent=2.0), view),
                ),
            ),
            suggestion="Drag the outlier further into the other class.",
            notes=r"In the dual, $k = 2$ adds $1/(2C)$ to the diagonal of $H$.",
        ),
        scene(
            "Three forms of one problem",
            "| Form | Minimise | A wider margin |\n|-|-|-|\n"
            r"| Cost | $\tfrac{1}{2}\Vert\beta\Vert^2 + C\sum_i \xi_i$ | smaller $C$ |"
            "\n"
            r"| Budget | $\Vert\beta\Vert$ with $\sum_i \xi_i \le t$ | larger $t$ |"
            "\n"
            r"| Loss and penalty | $\sum_i \xi_i + \lambda\Vert\beta\Vert^2$ | larger $\lambda$ |",
            (WITH_STRAY, linear(1), grid),
            layout="text",
            steps=(
                step(
                    r"In each, $\xi_i = \max(0,\, 1 - y_i f(x_i))$. "
                    r"They give the same solutions, with $C = 1/(2\lambda)$ and a matching $t$."
                ),
            ),
            notes=r"Some lectures call the cost $\gamma$. If they also leave out the $\tfrac{1}{2}$, our $C$ is half "
            r"of their $\gamma$. The $C$ that matches a budget depends on the data.",
        ),
    ]
