"""Hierarchical coding on CodiEsp."""
