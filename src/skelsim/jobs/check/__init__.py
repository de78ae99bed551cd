"""Whether a source supports a claim: find each sentence's evidence, align it, and judge it."""
