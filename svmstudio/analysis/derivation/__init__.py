"""The derivation of the dual, and the two arguments that lead to the primal, as lines of terms with their numbers."""
