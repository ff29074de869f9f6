"""ESBI: an instrument for finding out which index terms help people find information."""
