"""Figures and tables of the chapter `timings`."""
