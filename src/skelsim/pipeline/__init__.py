"""The factory of the shipped models: their data, their teachers and their stages."""
