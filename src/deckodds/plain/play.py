"""Runs a model's plays one after another, and turns whatever goes wrong into an error with a place."""

import ast
import builtins
import itertools
import re
import warnings
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from types import CodeType, ModuleType
from typing import Any

from deckodds.cards import Attribute
from deckodds.errors import DeckoddsError, InputError, LimitError, Place, nearest
from deckodds.model_text import ModelText
from deckodds.plain import library, python
from deckodds.plain.cards import Card, Stock, describe
from deckodds.plain.dice import Dice
from deckodds.plain.facts import Job, ThrownOut
from deckodds.plain.hooks import HOOKS
from deckodds.plain.modules import MODULES, bounded
from deckodds.plain.now import FILE, MODULE, Halt, now, place_in
from deckodds.plain.piles import PILE_METHODS, Pile, pile_of
from deckodds.plain.reach import LISTED
from deckodds.plain.remembering import remembered, worth_remembering
from deckodds.plain.rewrite import Rewriter, TextWatcher
from deckodds.plain.scopes import stand_ins
from deckodds.spelling import unknown_attribute

DEEPEST_CALL = 1_000


class Compiled:
    def __init__(self, text: str, file: str, purpose: str | int) -> None:
        """For "defaults", only the statements up to the last parameter run. A number runs so many, and counts them."""
        self.text, tree = ModelText(text, file), ModelText(text, file).tree
        self.stand_ins = stand_ins(tree)
        self.attributes = _written_attributes(tree)
        if purpose == "defaults":
            del tree.body[max(map(self.text.tree.body.index, self.text.params), default=-1) + 1 :]
        rewriter = Rewriter(self.text, tree, narrated=purpose == "narration")
        if purpose == "answers":
            rewriter.remembered = worth_remembering(tree, rewriter.purity)
        if isinstance(purpose, int):
            marks = (ast.Assign([ast.Name("$line", ast.Store())], ast.Constant(n)) for n in range(purpose))
            tree.body = [line for pair in zip(marks, tree.body, strict=False) for line in pair]
        tree = rewriter.visit(tree)
        tree = ast.fix_missing_locations(TextWatcher().visit(tree) if purpose == "texts" else tree)
        with warnings.catch_warnings(action="ignore"):
            self.code: CodeType = compile(tree, FILE, "exec", dont_inherit=True)
        self.names = python.NAMES | library.FUNCTIONS | HOOKS | rewriter.constants
        self.names |= {"__build_class__": builtins.__build_class__, "__import__": lambda name, *_: MODULES[name]}
        if purpose == "defaults":
            self.names["given"] = lambda _: None


compiled = lru_cache(maxsize=8)(Compiled)


def _written_attributes(tree: ast.Module) -> dict[str, Attribute | None]:
    """A card that is read before one with such an attribute is made lacks it all the same."""
    found: dict[str, Attribute | None] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "cards":
            for keyword in node.keywords:
                is_flag = isinstance(getattr(keyword.value, "value", None), bool)
                if keyword.arg and keyword.arg != "name":
                    found[keyword.arg] = () if isinstance(keyword.value, ast.List) else False if is_flag else None
    return found


class Plays:
    """The plays of one block. They share cards and unchanging classes, and nothing else."""

    def __init__(self, job: Job, purpose: str | int = "answers") -> None:
        self.model = model = compiled(job.text, job.file, purpose)
        self.classes: dict[str, type] = {}
        self.builtins = model.names | {"$classes": self.classes, "$known": defaultdict(dict), "$remembered": remembered}
        self.names: dict[str, Any] = {}
        now.job, now.text, now.stand_ins, now.tell = job, model.text, model.stand_ins, None
        now.stock, now.readable, now.settable, now.params = Stock(pile_of, model.attributes), set(), set(), {}

    def play(self, dice: Dice) -> Mapping[str, tuple[Any, str]] | ThrownOut:
        """The answers. Raises `Halt` for anything else that ends it."""
        self.names.clear()  # This may finish off generators of the last play, so it comes first.
        if now.classes_changed:
            self.classes.clear()
        now.dice, now.answers, now.halt, now.classes_changed = dice, {}, None, False
        self.builtins["$turn"] = bounded(itertools.repeat(True)).__next__
        self.names.update(__builtins__=self.builtins, __name__=MODULE)
        try:
            exec(self.model.code, self.names)
        except Halt:
            pass
        except Exception as error:
            if not now.halt:
                raise Halt(_as_error(error)) from None
        if halt := now.halt:
            if isinstance(halt.why, ThrownOut):
                return halt.why
            raise halt
        return now.answers


def _as_error(error: Exception) -> DeckoddsError:
    place, trace = Place(now.text.file, 1), error.__traceback__
    while trace:
        if trace.tb_frame.f_code.co_filename == FILE:
            place = place_in(trace.tb_frame.f_code, trace.tb_lasti)
        trace = trace.tb_next
    match error:
        case DeckoddsError():
            error.place = error.place or place
            return error
        case MemoryError():
            return LimitError("a play ran out of memory", place, "give the loop or list a bound")
        case RecursionError():
            return InputError(f"this recursion goes over {DEEPEST_CALL:,} calls deep", place, "give it a way to end")
        case AttributeError(name=str(name)):
            return _no_attribute(error.obj, name, place)
        case NameError():
            name = "".join(re.findall(r"'(\w+)'", str(error))[:1])
            outer = f"to change the outer one, write `global {name}`" if isinstance(error, UnboundLocalError) else None
            return InputError(f"`{name}` has not been set yet", place, outer)
        case ZeroDivisionError():
            return InputError("division by zero", place, "test the divisor first")
    said = _said(error)
    if isinstance(error, AssertionError):
        return InputError("this `assert` fails" + f": {said}" * bool(said), place, code="assertion")
    if isinstance(error, KeyError):
        return InputError(f"there is no key {said}", place, "`dict.get(key, default)` allows for that")
    if isinstance(error, StopIteration):
        return InputError("`next` found nothing", place, "give it a default, as in `next(items, None)`")
    return InputError(
        _why_none(error, place) + type(error).__name__ + f": {said}" * bool(said), place, code="assertion"
    )


def _said(error: Exception) -> str:
    try:
        return str(error)[:500]
    except (Exception, Halt):
        return ""


def _no_attribute(owner: object, name: str, place: Place) -> InputError:
    if isinstance(owner, Card | Pile):
        return unknown_attribute(name, now.stock.cards, place)
    if owner is None:
        return InputError(f"this is None, so it has no `{name}`", place, "test for it first with `is None`")
    known = [each for each in dir(owner) if each[0] != "_" and (each in LISTED or not isinstance(owner, str))]
    what = "this module" if isinstance(owner, ModuleType) else describe(owner)
    hint = nearest(name, known, "`")
    if isinstance(owner, list) and (name in now.stock.missing or name in PILE_METHODS):
        hint = "keep cards in a `Pile`" + f", or write `[card.{name} for card in ...]`" * (name in now.stock.missing)
    return InputError(f"{what} has no `{name}`", place, hint)


def _why_none(error: Exception, place: Place) -> str:
    """Python says only that something was None. The likely cause is a card that lacks an attribute of this line."""
    if isinstance(error, TypeError) and type(None).__name__ in str(error):
        for node in ast.walk(now.text.tree):
            if isinstance(node, ast.Attribute) and node.lineno == place.line and node.attr in now.stock.missing:
                lacking = [card.name for card in now.stock.cards if card.get(node.attr) is None]
                if lacking and now.stock.missing[node.attr] is None:
                    return f"{lacking[0]} has no `{node.attr}`, so that is None. "
    return ""
