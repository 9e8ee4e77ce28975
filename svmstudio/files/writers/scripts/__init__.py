"""Short Python scripts that reproduce a fit without SVM Studio."""
