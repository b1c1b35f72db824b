"""What the page gets once, so that it can go on while the server is away: examples, help and limits."""

from pathlib import Path
from typing import get_args

from deckodds import examples
from deckodds.web import state
from deckodds.web.wording import COLUMN_TYPES, READING, sentence

FIRST_EXAMPLE = "pocket_pairs"
PHRASES = {
    "lands = param(24)": "a number with a control, which can be swept",
    'deck = Pile({"Land": lands, "Spell": 32})': 'a shuffled pile; also load("deck.csv") for a file',
    "pack = standard()": (
        'the 52 playing cards. Each has a name such as "AS" or "TD", a rank from 2 to 14 (a jack is 11 and an ace 14), '
        'a suit ("clubs", "diamonds", "hearts" or "spades") and a color ("red" or "black")'
    ),
    'deck += cards(4, "Bolt", cost=1)': "more cards, with attributes",
    "hand = deck.draw(7)": "takes cards from the pile; also deal(hands=4, size=5)",
    'given("Land" in hand)': "keeps only the plays where this holds",
    'ask("keep", hand.count("Land") >= 2)': "a yes-or-no question gets its chance",
    'ask("cost", sum(hand.cost))': "a number gets its spread and mean",
    'average("lands", hand.count("Land"))': "only the mean",
    'ask("triple", largest_group(hand.name) >= 3)': "also groups, distinct, longest_run and poker",
    'ask("lucky", roll(6) == 6 or chance(1 / 3))': "a die, and a biased coin",
}
"""The lines make one valid model."""


def example(name: str) -> state.Draft:
    """The example, with the deck files that it names."""
    path = examples.path(name)
    model = path.read_text("utf-8")
    files = {file.name: file.read_bytes() for file in path.parent.iterdir() if f'"{file.name}"' in model}
    return state.Draft(model, files, trusted=True)


def catalogue() -> dict[str, object]:
    return {
        "first": {"question": state.first_question(), "model": example(FIRST_EXAMPLE)},
        "samples": state.sample_wants(),
        "want": state.Wanted(),
        "hows": get_args(state.How),
        "examples": [
            {"title": sentence(name.replace("_", " ")), "summary": examples.summary(name), "form": example(name)}
            for name in examples.names()
        ],
        "phrases": PHRASES,
        "reading": READING,
        "types": COLUMN_TYPES,
        "most": {
            "rows": state.MOST_ROWS,
            "hands": state.MOST_HANDS,
            "pins": state.MOST_PINS,
            "files": state.MOST_FILES,
            "bytes": state.MOST_FILE_BYTES,
        },
    }


def language_page() -> str:
    """The whole language, from the manual. Its links are to pages that the server lacks, so only their words stay."""
    from markdown_it import MarkdownIt

    reader = MarkdownIt("js-default")
    for rule in ("link_open", "link_close"):
        reader.add_render_rule(rule, lambda *_: "")
    folder = Path(__file__).with_name("static")
    manual: str = reader.render((folder / "language.md").read_text("utf-8"))
    return (folder / "manual.html").read_text("utf-8") + manual
