"""Short Python scripts that predict without SVM Studio: from the solution, or by fitting the model again."""
