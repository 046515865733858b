"""Run the chapters and the benchmarks, and keep the results in `_freeze/`."""
