"""Simulated subjects, who take part through the same run object as people do."""
