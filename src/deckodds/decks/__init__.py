"""Deck files: spreadsheets and the lists that games export. The readers are imported when a file is first read."""

from deckodds.decks.loaders import folder_loader, memory_loader

__all__ = ["folder_loader", "memory_loader"]
