from svmstudio.api.estimators.classifiers import SVC, NuSVC
from svmstudio.api.estimators.one_class import OneClassSVM
from svmstudio.api.estimators.regressors import SVR, NuSVR

__all__ = ["SVC", "SVR", "NuSVC", "NuSVR", "OneClassSVM"]
__version__: str
