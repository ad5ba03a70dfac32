"""Graded answers and the folder that holds them."""
