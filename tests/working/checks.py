"""What must hold of any working, read from its JSON alone."""

import math
import re
from fractions import Fraction

from deckodds.explain.working.show.records import working_fields


def value_of(ways):
    """Works out a product as it is printed."""
    factors = (re.fullmatch(r"(\d+)|C\((\d+),(\d+)\)(?:\^(\d+))?", factor).groups() for factor in ways.split(" × "))
    return math.prod(
        int(whole) if whole else math.comb(int(n), int(k)) ** int(power or 1) for whole, n, k, power in factors
    )


def fields(working):
    return working_fields(working._questions, working._together)


def check(working):
    """Gives the labels of the questions that were broken down."""
    explained = []
    for question in fields(working)["questions"]:
        answer = working.result[question["label"]]
        if question["cases"] is not None:
            check_cases(question["cases"], int(question["asked"]), answer)
        if question["branches"] is not None:
            check_branches(question["branches"], answer)
        if question["parts"] is not None:
            assert Fraction(question["parts"][-1]["so_far"]) == answer.probability
        if question["cases"] is not None or question["branches"] is not None:
            explained.append(answer.label)
    assert str(working) and working._repr_html_()
    return explained


def check_cases(cases, asked, answer):
    for case in cases:
        if case["ways"].startswith("some of "):
            assert (
                int(case["count"]) < value_of(case["ways"].removeprefix("some of ").removesuffix(" + …"))
                or "…" in case["ways"]
            )
        elif case["ways"] and "…" not in case["ways"]:
            assert value_of(case["ways"]) == abs(int(case["count"]))
    total = Fraction(sum(int(case["count"]) for case in cases), asked)
    assert total == (answer.probability if answer.kind == "boolean" else 1)
    if answer.kind == "number":
        for value in {case["values"][0] for case in cases if len(case["values"]) == 1}:
            deals = sum(int(case["count"]) for case in cases if case["values"] == [value])
            assert Fraction(deals, asked) == answer[Fraction(value)]


def check_branches(branches, answer):
    assert sum(Fraction(branch["chance"]) for branch in branches) == answer.reached
    wanted = {"boolean": answer.probability, "number": answer.mean, "other": max(answer.outcomes.values())}
    assert sum(Fraction(branch["adds"]) for branch in branches) / answer.reached == wanted[answer.kind]
