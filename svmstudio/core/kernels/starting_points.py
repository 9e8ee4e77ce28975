"""Formulas to start from when typing a kernel."""

STARTING_POINTS = {
    "Quadratic": "(1 + dot(x, z))^2",
    "Exponential": "exp(-gamma*norm(x - z))",
    "Rational quadratic": "(1 + gamma*norm(x - z)^2/d)^-d",
    "Histogram intersection": "sum(min(x, z))",
    "Cosine similarity": "dot(x, z)/(norm(x)*norm(z))",
    "Sum: RBF plus linear": "exp(-gamma*norm(x - z)^2) + r*dot(x, z)",
    "Product: RBF times polynomial": "exp(-gamma*norm(x - z)^2)*(r + dot(x, z))^d",
    "Periodic in the first feature": "exp(-gamma*sin(r*(x1 - z1))^2)",
    "Is it valid? Squared distance": "norm(x - z)^2",
    "Is it valid? Negative offset": "(dot(x, z) - 1)^2",
    "Is it valid? Truncated parabola": "max(0, 1 - gamma*norm(x - z)^2)",
}
