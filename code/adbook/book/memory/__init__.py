"""Figures and tables of the chapter `memory`."""
