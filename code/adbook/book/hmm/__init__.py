"""Figures and tables of the chapter `hmm`."""
