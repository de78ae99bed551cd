"""Exact values in a text: numbers, amounts with units, dates, times and identifiers."""

from skelsim.text.values.pairing import paired_values
from skelsim.text.values.scan import find_values
from skelsim.text.values.value import Value, same_value

__all__ = ["Value", "find_values", "paired_values", "same_value"]
