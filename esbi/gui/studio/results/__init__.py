"""The analyst's screens: results, grading and replay."""
