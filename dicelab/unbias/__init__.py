"""Fair results from unfair dice."""
