"""Ways to damage a text, a file or a model."""

import ast
import copy
import io
import zipfile

SCRAPS = [
    *"()[]{}:,.=<>|*/-+#\"'\\%_ \t\n\r;!@$^&~`?x0\0",
    *[
        "..",
        ">=",
        "<=",
        "//",
        "\r\n",
        '""',
        "9" * 30,
        "9" * 5000,
        "1e999",
        "1e-999999999",
        "-1",
        "1/0",
        "nan",
        "inf",
        "½",
    ],
    *["\ufeff", "\u202e", "\u0301", "é", "♠", "霧", "²", "٣", "\x1b[31m", "\U0001f0a1", "None", "True", "SB:", "Total"],
    *["<img src=x>", "=1+1", "&amp;", "<!DOCTYPE a [<!ENTITY b 'c'>]>", "Sideboard\n", "[" * 300, "name", "qty"],
]

EXPRESSIONS = [
    *[
        "0",
        "-1",
        "1 / 3",
        "0.5",
        "True",
        "None",
        "''",
        "'AS'",
        "10 ** 30",
        "2 ** 63",
        "[]",
        "()",
        "{}",
        "[[]]",
        "[None]",
    ],
    *["[1, 'a']", "(1, [2])", "{1: [2]}", "range(0)", "range(3, 0, -1)", "range(roll(3))", "roll(2)", "chance(1 / 2)"],
    *["Pile()", "Pile([1, 1, 2])", "[Pile(), Pile([1])]", "standard().draw()", "Pile([1, 2]).value", "Player('p')"],
    *["len", "sum", "Pile", "lambda x: x", "lambda: 1", "(n for n in [1])", "subsets(Pile([1, 2]))", "enumerate([1])"],
    *["poker(standard().take('AS', 'KS', 'QS', 'JS', 'TS'))", "zip([1], [2])", "reversed([1, 2])", "[0] * roll(2)"],
    *["(None if chance(1 / 2) else 1)", "(None if chance(1 / 2) else Pile([1]))", "combinations(Pile([1, 2]), 1)"],
]
WRAPPERS = [
    *[
        f"{name}(_)"
        for name in ["len", "sum", "min", "max", "abs", "any", "all", "sorted", "list", "int", "bool", "Pile"]
    ],
    *[f"{name}(_)" for name in ["groups", "distinct", "longest_run", "poker", "roll", "range", "reveal", "subsets"]],
    *[
        "_[0]",
        "_[-1]",
        "_[::-1]",
        "_[1:roll(2)]",
        "_.name",
        "_.value",
        "_.draw()",
        "_.copy()",
        "-_",
        "not _",
        "[_]",
        "(_, _)",
    ],
    *[
        "_ + __",
        "_ - __",
        "_ * __",
        "_ / __",
        "_ ** __",
        "_ % __",
        "_ == __",
        "_ < __",
        "_ in __",
        "_ or __",
        "_[__]",
        "_(__)",
    ],
    *["_.count(__)", "_.where(value=__)", "_.take(__)", "_.draw(__)", "_.append(__)", "_.put_on_top(__)", "_.get(__)"],
    *["max(_, key=__)", "sorted(_, key=__)", "covers(_, __)", "combinations(_, __)", "list(zip(_, __))", "f'{_}'"],
    *[
        "[x for x in _]",
        "[__ for x in _ if x]",
        "any(x for x in _)",
        "_ if chance(1 / 2) else __",
        "{_: __}",
        "sum(_, __)",
    ],
]


def text(dice, original):
    for _ in range(dice.choice([1, 1, 2, 4])):
        start = dice.randint(0, len(original))
        end = min(len(original), start + dice.choice([0, 0, 1, 3, 20]))
        middle = dice.choice([dice.choice(SCRAPS), dice.choice(SCRAPS), "", original[start:end] * 3])
        original = original[:start] + middle + original[end:]
    return original


def data(dice, original):
    """A workbook is mostly damaged inside its archive, and a text file mostly as text."""
    if original.startswith(b"PK") and dice.random() < 0.8:
        return _archive(dice, original)
    if dice.random() < 0.7:
        damaged = text(dice, original.decode("utf-8", "replace"))
        return damaged.encode(dice.choice(["utf-8", "utf-8", "utf-16", "cp1252"]), "replace")
    changed = bytearray(original[: dice.choice([None, None, dice.randint(0, len(original))])] or b" ")
    for _ in range(dice.randint(1, 5)):
        changed[dice.randrange(len(changed))] = dice.randrange(256)
    return bytes(changed)


def _archive(dice, original):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(original)) as source, zipfile.ZipFile(out, "w") as target:
        victim = dice.choice([name for name in source.namelist() if name.startswith(("xl/", "content.xml"))])
        for name in source.namelist():
            content = source.read(name)
            target.writestr(name, text(dice, content.decode()).encode() if name == victim else content)
    return out.getvalue()


def model(dice, original):
    """Mostly still Python, so that the damage gets past the parser."""
    if dice.random() < 0.15:
        return text(dice, original)
    tree = ast.parse(original)
    for _ in range(dice.choice([1, 1, 2, 3])):
        (_swap_expression if dice.random() < 0.8 else _move_statement)(dice, tree)
    return ast.unparse(ast.fix_missing_locations(tree))


def _swap_expression(dice, tree):
    fixed = {part for node in ast.walk(tree) if isinstance(node, ast.JoinedStr) for part in ast.walk(node)}
    found = [n for n in ast.walk(tree) if isinstance(n, ast.expr) and not isinstance(n, ast.Slice) and n not in fixed]
    found = [node for node in found if not isinstance(getattr(node, "ctx", None), ast.Store)]
    if not found:
        return
    victim = dice.choice(found)
    other = dice.choice([dice.choice(EXPRESSIONS), ast.unparse(dice.choice(found))])
    wrapper = dice.choice(["__", dice.choice(WRAPPERS), dice.choice(WRAPPERS)])
    parts = {"_": copy.deepcopy(victim), "__": ast.parse(other, mode="eval").body}
    new = _Replacer(lambda node: parts.get(getattr(node, "id", None))).visit(ast.parse(wrapper, mode="eval").body)
    _Replacer(lambda node: new if node is victim else None).visit(tree)


def _move_statement(dice, tree):
    bodies = [node.body for node in ast.walk(tree) if isinstance(getattr(node, "body", None), list)]
    source, target = dice.choice(bodies), dice.choice(bodies)
    statement = copy.deepcopy(dice.choice(source))
    if len(source) > 1 and dice.random() < 0.4:
        source.pop(dice.randrange(len(source)))
    if dice.random() < 0.4:
        (holder,) = ast.parse(dice.choice(["if", "while"]) + " chance(1 / 3): pass").body
        holder.body, statement = [statement], holder
    target.insert(dice.randint(0, len(target)), statement)


class _Replacer(ast.NodeTransformer):
    def __init__(self, replacement):
        self.replacement = replacement

    def visit(self, node):
        return self.replacement(node) or self.generic_visit(node)
