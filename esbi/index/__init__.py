"""Searching the merged terms."""
