"""The page's words for what the command line sets with a flag."""

from deckodds import advice

WORDS = {
    advice.EXACT: "the method Exact",
    advice.SIMULATE: "the method Simulate",
    advice.TIME_LIMIT: "the --time-limit of deckodds serve",
    advice.MORE_TRIALS_OR: "",
    advice.STRATEGY: "the Strategy view",
    advice.CSV: "The CSV download",
    advice.WANT: "a want",
    advice.RUN: "the Answer view",
}


def for_page(text: str) -> str:
    """
    >>> for_page(advice.Phrase("a card is named --method exact, so use ", advice.EXACT))
    'a card is named --method exact, so use the method Exact'
    """
    return "".join(
        part if isinstance(part, str) else f"the reading option {part.in_load}" if part.in_load else WORDS[part]
        for part in advice.parts_of(text)
    )
