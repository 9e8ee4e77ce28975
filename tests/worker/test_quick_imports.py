import subprocess
import sys

PROGRAM = """
import gc, sys
from svmstudio.worker.quick_imports import quick_imports
with quick_imports():
    import scipy.linalg
assert gc.isenabled()
assert not {"numpy.f2py.crackfortran", "numpy.testing._private"} & set(sys.modules)
from numpy.testing import assert_allclose
assert_allclose(scipy.linalg.det([[2, 0], [0, 3]]), 6)
"""


def test_the_unused_parts_of_numpy_are_loaded_only_if_they_are_asked_for():
    subprocess.run([sys.executable, "-c", PROGRAM], check=True, timeout=60)
