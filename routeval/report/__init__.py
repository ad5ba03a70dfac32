"""Saved results to a static folder: a scoreboard, a map page per scenario, and exports."""
