"""The words of each language that routeval reads."""
