"""What was declared before the study: the plan, its frozen copies, and its exclusion rules."""
