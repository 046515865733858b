"""Figures and tables of the chapter `torch`."""
