"""Texts as features: their words are counted, and the counts are weighted."""
