"""The command that measures the examples' benchmarks."""
