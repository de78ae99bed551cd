"""Users' files: read in a child process, reviewed, and written out again."""
