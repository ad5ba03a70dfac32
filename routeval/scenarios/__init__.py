"""Trips to ask about: their files, and making new ones."""
