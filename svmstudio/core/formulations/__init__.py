"""The optimisation problems, one to a file. `registry` lists them, and `base` says what each must define."""
