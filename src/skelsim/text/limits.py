"""How much text skelsim takes."""

MAX_CHARACTERS = 20_000
