"""The names of the files in an output folder."""

RESULTS_FILE = "results.jsonl"
TRANSCRIPTS_FILE = "transcripts.jsonl"
JOURNAL_FILE = ".resume.sqlite"
