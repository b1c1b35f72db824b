"""What must hold of every model, whatever its answers are."""

import ast
import itertools
import re

from deckodds.errors import DeckoddsError
from tests import generate, oracle
from tests.generate.compare import compiled, counted
from tests.generate.decks import NAMES


def chances(text):
    """The exact answers, the error, or None if the model is big."""
    try:
        found = counted(compiled(text), budget=50_000)
    except DeckoddsError as error:
        return error
    return found.chances if isinstance(found, oracle.Answers) else found


def pairs(change, count):
    """For the first right and small models that `change` alters: both texts, and the answers before and after."""
    found = []
    for text in map(generate.model, range(10**6, 10**6 + 1000)):
        new = change(text)
        if new != text and isinstance(before := chances(text), dict) and (after := chances(new)) is not None:
            assert isinstance(after, dict), f"{new}\n{after}"
            found.append((f"{text}\n{new}", before, after))
            if len(found) == count:
                return found
    raise AssertionError("too few models were changed")


def renamed(text):
    swap = dict(zip(NAMES, reversed(NAMES), strict=True))
    return re.sub(rf"\b({'|'.join(NAMES)})\b", lambda name: swap[name[0].capitalize()], text, flags=re.IGNORECASE)


def test_renaming_cards_changes_nothing():
    def unnamed(answers):
        return {label: sorted(outcomes.values()) for label, outcomes in answers.items()}

    for texts, before, after in pairs(renamed, 25):
        assert unnamed(after) == unnamed(before), texts


def reordered(text):
    first, rest = text.split("\n", 1)
    if not first.startswith("deck = "):
        return text
    if first.startswith("deck = cards("):
        return f"deck = {' + '.join(reversed(first.removeprefix('deck = ').split(' + ')))}\n{rest}"
    return re.sub(r"range\(.*?\)|\[.*?\]", r"list(reversed(\g<0>))", first) + "\n" + rest


def test_reordering_cards_changes_nothing():
    for texts, before, after in pairs(reordered, 25):
        assert after == before, texts


def test_an_extra_question_changes_no_other_answer():
    for texts, before, after in pairs(lambda text: text + "ask('extra', deck)\n" * text.startswith("deck = "), 25):
        assert {label: after[label] for label in after if label != "extra"} == before, texts


def test_chances_sum_to_one():
    for texts, _, after in pairs(lambda text: text + "ask('extra', 0)\n", 25):
        always = re.findall(r"^ask\('(.*?)'", texts, flags=re.MULTILINE)
        assert {sum(after[label].values()) for label in always} == {1}, texts
        assert all(sum(outcomes.values()) <= 1 and min(outcomes.values()) > 0 for outcomes in after.values()), texts


class _LastOption(ast.NodeTransformer):
    def visit_Call(self, node):
        self.generic_visit(node)
        if getattr(node.func, "attr", None) == "choose" and isinstance(node.args[0], ast.List):
            node.args[0].elts = node.args[0].elts[-1:]
        return node


def test_best_play_is_never_worse_than_a_fixed_rule():
    def with_the_goal_asked(text):
        text = re.sub(r"^a\.minimize\((.*)\)$", r"a.maximize(-(\1))", text, flags=re.MULTILINE)
        return re.sub(r"^a\.maximize\((.*)\)$", r"\g<0>\nask('goal', \1)", text, flags=re.MULTILINE)

    gains = []
    for seed, family in itertools.product(range(25), ["choices", "duel", "hidden"]):
        text = with_the_goal_asked(generate.model(seed, family))
        if "Player('b')" not in text and isinstance(best := chances(text), dict):
            fixed = chances(ast.unparse(_LastOption().visit(ast.parse(text))))
            means = [sum(value * chance for value, chance in side["goal"].items()) for side in (best, fixed)]
            assert means[0] >= means[1], text
            gains.append(means[0] - means[1])
    assert sum(gain > 0 for gain in gains) >= 5
