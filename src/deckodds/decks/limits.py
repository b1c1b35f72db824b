"""How large a deck file may be. Each limit is far above any real deck."""

FILE_BYTES = 20_000_000
UNPACKED_BYTES = 100_000_000
"""All the parts of a zipped workbook together."""
WORKBOOK_MEMORY = 1_000_000_000
WORKBOOK_SECONDS = 20
ROWS = 100_000
"""Rows of a sheet, or lines of a list."""
CELLS = 2_000_000
COLUMNS = 1_000
LINE_LENGTH = 1_000
"""A line of a list, or a card's name."""
CARDS = 1_000_000
DEPTH = 100
"""Lists, mappings or elements within each other."""
BULK_BYTES = 4_000_000_000
"""A file of card data, when unpacked. It is streamed, and never held."""
BULK_CARD_BYTES = 2_000_000
"""One card of such a file."""
