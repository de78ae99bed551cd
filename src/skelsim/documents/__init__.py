"""Prose in: a file's text, where each part of it stands, and its sentences."""

from skelsim.documents.document import Document, Place
from skelsim.documents.reading import read_document
from skelsim.documents.sentences import sentence_spans

__all__ = ["Document", "Place", "read_document", "sentence_spans"]
