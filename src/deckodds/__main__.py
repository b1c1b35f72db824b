"""`python -m deckodds` is the `deckodds` command."""

from deckodds.cli import main

if __name__ == "__main__":
    main()
