"""Figures and tables of the chapter `jax`."""
