"""Adds what is new to the compatibility records, and changes nothing that they hold: `python -m tests.compat`."""

from deckodds import examples
from tests.compat import record
from tests.compat.surface import SURFACES


def all_examples():
    return {key: fact for name in examples.names() for key, fact in record.example_facts(name).items()}


if __name__ == "__main__":
    for name, facts in {**SURFACES, "examples": all_examples}.items():
        print(f"{name}: {record.extend(name, facts())} new")
