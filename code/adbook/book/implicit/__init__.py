"""Figures and tables of the chapter `implicit`."""
