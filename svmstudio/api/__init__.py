"""The Python interface. Its public names are imported from `svmstudio` itself."""
