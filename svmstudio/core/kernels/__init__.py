"""The kernels K(x, x′), one to a file. `registry` lists them, and `base` says what each must and may define."""
