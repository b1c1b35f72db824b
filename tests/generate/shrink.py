"""Makes a failing model as small as it can be while it fails in the same way."""

import ast
import time


def shrink(text, still_fails, seconds=12):
    """Tries each edit in turn, keeping those that shorten the text, until a whole round keeps none."""
    deadline = time.process_time() + seconds
    tried = {text}
    position, improved = 0, False
    while time.process_time() < deadline:
        smaller = _edited(text, position)
        if smaller is None:
            if not improved:
                break
            position, improved = 0, False
        elif len(smaller) < len(text) and smaller not in tried and _is_whole(smaller) and still_fails(smaller):
            text, improved = smaller, True
        else:
            tried.add(smaller)
            position += 1
    return text


def _edited(text, position):
    """The text after the edit at that position, or None past the last."""
    tree = ast.parse(text)
    for at, (node, field, value) in enumerate(_edits(tree)):
        if at == position:
            setattr(node, field, value)
            return ast.unparse(tree) + "\n"
    return None


def _edits(tree):
    """Each (node, field, new value) worth trying, statements first."""
    fields = [(node, *field) for node in ast.walk(tree) for field in ast.iter_fields(node)]
    lists = [(node, name, held) for node, name, held in fields if isinstance(held, list)]
    for node, name, held in lists:
        for at in reversed(range(len(held))):
            if isinstance(held[at], ast.stmt):
                for inner in ([], getattr(held[at], "body", None), getattr(held[at], "orelse", None) or None):
                    if inner is not None:
                        yield node, name, held[:at] + inner + held[at + 1 :]
    for node, name, held in fields:
        if isinstance(node, ast.JoinedStr | ast.pattern) or name == "format_spec":
            continue
        if isinstance(held, ast.expr) and name != "func":
            yield from ((node, name, simpler) for simpler in _simpler(held))
        elif isinstance(held, list):
            for at, item in enumerate(held):
                if name in ("elts", "keywords", "ifs"):
                    yield node, name, held[:at] + held[at + 1 :]
                if isinstance(item, ast.expr):
                    yield from ((node, name, [*held[:at], simpler, *held[at + 1 :]]) for simpler in _simpler(item))


def _simpler(node):
    if isinstance(node, ast.Constant | ast.Name | ast.Slice | ast.Lambda | ast.JoinedStr):
        return []
    parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
    parts = [part for part in parts if part is not getattr(node, "func", None) and not isinstance(part, ast.Slice)]
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        parts.append(node.func.value)
    return [*parts, ast.Constant(1), ast.Constant(0)]


def _is_whole(text):
    """Whether Python accepts the text and it still asks something."""
    try:
        compile(text, "model", "exec")
    except SyntaxError:
        return False
    return "ask(" in text
