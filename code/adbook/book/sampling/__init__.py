"""Figures and tables of the chapter `sampling`."""
