"""Figures and tables of the chapter `matern`."""
