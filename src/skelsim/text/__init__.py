"""Words, their places in a text, and the exact values that they spell."""
