"""Figures and tables of the chapter `pitfalls`."""
