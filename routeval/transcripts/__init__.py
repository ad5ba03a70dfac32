"""Recorded conversations, in the formats that people have them."""
