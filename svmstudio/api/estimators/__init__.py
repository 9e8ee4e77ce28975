"""Estimators with scikit-learn's interface. They translate to and from the core, which does all the fitting."""
