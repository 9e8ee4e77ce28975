"""Whether a kernel is valid: Mercer's condition on given points, a proof or a counter-example, and a feature map."""
