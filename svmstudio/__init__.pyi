from svmstudio.api.estimators.classifiers import SVC, NuSVC
from svmstudio.api.estimators.one_class import OneClassSVM
from svmstudio.api.estimators.regressors import SVR, NuSVR
from svmstudio.api.figures import figure
from svmstudio.api.projects import load
from svmstudio.api.saving import save
from svmstudio.api.windows import show

__all__ = ["SVC", "SVR", "NuSVC", "NuSVR", "OneClassSVM", "figure", "load", "save", "show"]
__version__: str
