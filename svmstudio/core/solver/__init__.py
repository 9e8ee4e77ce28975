"""Solving a `Dual`: a warm-started working-set loop that hands small QPs to qpsolvers. Start reading at `solve`."""
