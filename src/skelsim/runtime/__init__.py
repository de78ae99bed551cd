"""Running a stored model without torch."""
