"""Tells a deck that is typed on one line from the name of a deck file."""

ENDINGS = (
    *("txt", "csv", "tsv", "json", "yaml", "yml"),
    *("xlsx", "xlsm", "xlsb", "xls", "ods"),
    *("dek", "dec", "dck", "cod", "o8d", "ydk"),
)
"""They never decide how a file is read."""


def is_file_name(text: str) -> bool:
    """
    >>> is_file_name("60 Goblins.DCK"), is_file_name("60 Goblins")
    (True, False)
    """
    _, dot, ending = text.rpartition(".")
    return bool(dot) and ending.lower() in ENDINGS


def is_encoded(text: str) -> bool:
    """Whether a line is a whole deck in a form that only the readers of files know: a link, a code or JSON."""
    from deckodds.decks import codes

    return text.startswith(("[{", "[ {", '["', '{"', '{ "', "<")) or codes.is_link([text]) or codes.is_code([text])
