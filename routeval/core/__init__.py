"""The values that stages hand over, errors, geometry and file handling."""
