"""Grading any number of transcripts: streamed, in parallel, and resumable."""
