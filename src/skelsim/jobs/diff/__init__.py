"""Which edits to a document changed its meaning?"""
