"""Turns an index entry into a phrase: "Advantage, law of" into "law of advantage"."""
