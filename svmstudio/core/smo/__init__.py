"""Sequential minimal optimisation (SMO), for taking steps by hand. Fits use `core.solver` instead."""
