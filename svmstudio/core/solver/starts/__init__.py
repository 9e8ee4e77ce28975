"""Where a solve begins. A start only saves time: the usual steps finish every dual, and the verdict owes it nothing."""
