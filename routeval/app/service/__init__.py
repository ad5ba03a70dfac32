"""The HTTP service behind `routeval serve`."""
