"""Shortens the imports with which a command or a worker process starts."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import LazyLoader, find_spec, module_from_spec

# SciPy asks NumPy for every one of its subpackages. These two are never used, and take as long as NumPy itself.
UNUSED_NUMPY_PACKAGES = ("f2py", "testing")


@contextmanager
def quick_imports() -> Iterator[None]:
    """Import within this block. It is for the start of a process, since what exists by its end is never collected."""
    # Imports make many objects and no garbage, so looking for some would only slow the start, and later the exit.
    gc.disable()
    for name in UNUSED_NUMPY_PACKAGES:
        _load_on_first_use(name)
    yield
    gc.freeze()
    gc.enable()


def _load_on_first_use(numpy_package: str) -> None:
    name = f"numpy.{numpy_package}"
    spec = None if name in sys.modules else find_spec(name)
    if spec and spec.loader:
        spec.loader = LazyLoader(spec.loader)
        module = sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(module)
        setattr(sys.modules["numpy"], numpy_package, module)
