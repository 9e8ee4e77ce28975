"""Many fits of one dataset: splits, cross-validation over a grid, and the path over C."""
