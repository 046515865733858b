"""Figures and tables of the chapter `graph`."""
