"""Figures and tables of the chapter `checking`."""
