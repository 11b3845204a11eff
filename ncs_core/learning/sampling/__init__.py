"""Many plausible models, and the most central one."""
