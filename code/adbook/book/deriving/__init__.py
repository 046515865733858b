"""Figures and tables of the chapter `deriving`."""
