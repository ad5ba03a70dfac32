"""The pages of `routeval walk`."""
