"""Figures and tables of the chapter `surrogates`."""
