"""Giving texts codes from a hierarchy, scoring the result and having an expert review it."""
