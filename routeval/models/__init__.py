"""Asking a model: the client, the log of paid replies, and conversations about scenarios."""
