"""SVM Studio: a workbench for support vector machines, and estimators that take the place of scikit-learn's."""

import importlib

__version__ = "2.0.0"

# Each name is imported when it is first used, so that `import svmstudio` is instant. __init__.pyi gives their types.
_MODULE_OF = {
    "SVC": "estimators.classifiers",
    "NuSVC": "estimators.classifiers",
    "SVR": "estimators.regressors",
    "NuSVR": "estimators.regressors",
    "OneClassSVM": "estimators.one_class",
    "figure": "figures",
    "load": "projects",
    "save": "saving",
    "show": "windows",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.api.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
