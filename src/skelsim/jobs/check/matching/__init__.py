"""The words of a claim and of its source: finding them, matching them, and what denies them."""
