"""Figures and tables of the chapter `signatures`."""
