"""The records, and what it takes to keep one."""

import json
from pathlib import Path

from deckodds import Model
from deckodds.render.as_json import answer_fields, plain

FOLDER = Path(__file__).with_name("records")
TRIALS = 200_000


def read(name):
    path = FOLDER / f"{name}.json"
    return json.loads(path.read_text("utf-8")) if path.exists() else {}


def extend(name, facts):
    """Records the facts that are new, one to a line, and says how many they were."""
    recorded = read(name)
    lines = (f"{json.dumps(key)}: {json.dumps(fact)}" for key, fact in sorted((facts | recorded).items()))
    (FOLDER / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8", newline="\n")
    return len(facts.keys() - recorded.keys())


def broken(recorded, facts):
    """What has gone or changed. A list may gain items anywhere."""
    return {key: (old, facts.get(key, "gone")) for key, old in recorded.items() if not _keeps(facts.get(key), old)}


def _keeps(new, old):
    if (old, new) == ("value", "values"):  # An option may come to be repeatable.
        return True
    if isinstance(old, list) and isinstance(new, list):
        return [item for item in new if item in old] == old
    return type(new) is type(old) and new == old


def example_facts(name):
    """The defaults, and each chance: a fraction in a text where it is counted, and a float where it is simulated."""
    model = Model.example(name)
    facts = {f"{name} --set {param}": json.dumps(plain(value)) for param, value in model.defaults.items()}
    result = model.run(trials=TRIALS, seed=1)
    for answer in result.values():
        if answer.in_one_equilibrium:
            continue
        fields = answer_fields(answer)
        facts[f"{name} | {answer.label} | reached"] = str(answer.reached) if answer.exact else answer.reached
        if "mean" in fields and (answer.is_average or result.seen_by):
            facts[f"{name} | {answer.label} | mean"] = fields["exact_mean"]
            continue
        for outcome in fields.get("outcomes") or [{"value": True, **fields}]:
            value = json.dumps(outcome["value"], ensure_ascii=False)
            facts[f"{name} | {answer.label} | {value}"] = outcome["exact"] or outcome["probability"]
    return facts
