"""Figures and tables of the chapter `sinkhorn`."""
