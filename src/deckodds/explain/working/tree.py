"""The tree of a model's plays, likeliest first and cut at a fixed size."""

import heapq
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from deckodds.control import Control, OverBudget
from deckodds.explain.decisions import Describer
from deckodds.explain.play.guide import Solved
from deckodds.explain.working.positions import Position, is_face_down
from deckodds.explain.working.probes import interchangeable, lumped
from deckodds.explain.working.words import Words
from deckodds.ir.program import Choose, Draw, Program, Roll
from deckodds.ir.types import Value
from deckodds.render.formula import ratio
from deckodds.render.numbers import plural
from deckodds.render.values import pair_text, shown

MOST_NODES = 60
MOST_BRANCHES = 8
_MOST_LISTED = 5_000
_MOST_ANSWERS = 6


@dataclass(slots=True)
class Node:
    kind: Literal["chance", "face down", "choice", "end", "passed over", "cut"]
    chance: Fraction
    """That a play gets here, whatever `given` later does with it."""
    lines: list[str]
    parent: int | None = None
    edge: tuple[str, ...] = ()
    best: bool = False
    """Whether best play takes the choice that leads here."""
    answers: dict[int, Value] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Tree:
    nodes: list[Node]
    same_sight: list[list[int]]
    """Choices that the players cannot tell apart."""
    notes: list[str]


def grow(program: Program, control: Control) -> Tree:
    return _Grower(lumped(program), control).run()


class _Grower:
    def __init__(self, program: Program, control: Control) -> None:
        self.program = program
        self.control = control
        self.words = Words(program)
        self.classes = interchangeable(program)
        self.solved = Solved(program, control) if program.has_choices else None
        self.nodes: list[Node] = []
        self.waiting: list[tuple[Fraction, int, tuple[Value, ...], Position]] = []
        self.sights: dict[tuple[object, ...], list[int]] = {}
        self.has_alike = False

    def run(self) -> Tree:
        self._add(Node("cut", Fraction(1), []), ())
        while self.waiting:
            self.control.spend(0)
            _, number, results, position = heapq.heappop(self.waiting)
            self._expand(number, results, position)
        same_sight = [sorted(numbers) for numbers in self.sights.values() if len(numbers) > 1]
        for count, numbers in enumerate(same_sight, 1):
            for number in numbers:
                self.nodes[number].lines.append(f"sees situation {count}")
        return Tree(self.nodes, same_sight, self._notes(bool(same_sight)))

    def _add(self, node: Node, results: tuple[Value, ...] | None) -> None:
        """A node that play goes on from counts as cut until it is expanded."""
        self.nodes.append(node)
        if results is None:
            return
        position = Position(self.program, results)
        if position.step:
            node.lines = [f"goes on at line {position.step.place.line}", f"chance {ratio(node.chance)}"]
            heapq.heappush(self.waiting, (-node.chance, len(self.nodes) - 1, results, position))
            return
        node.kind, node.answers = "end", {} if position.thrown else position.answers
        questions = self.program.questions
        lines = [f"{questions[n].label}: {answer_text(value, self.program, n)}" for n, value in node.answers.items()]
        lines[_MOST_ANSWERS:] = [f"and {len(lines) - _MOST_ANSWERS} more"] * (len(lines) > _MOST_ANSWERS)
        if position.thrown:
            lines = [f"thrown out by the given on line {position.thrown.place.line}"]
        node.lines = [*lines, f"chance {ratio(node.chance)}"]

    def _expand(self, number: int, results: tuple[Value, ...], position: Position) -> None:
        node, step = self.nodes[number], position.step
        assert step
        children = self._options(node, position) if isinstance(step, Choose) else self._chances(node, position)
        if len(children) > MOST_BRANCHES:
            children.sort(key=lambda child: -child[0].chance)
            others = [child for child, _ in children[MOST_BRANCHES - 1 :]]
            chance = sum((child.chance for child in others), Fraction(0))
            rest = Node("passed over", chance, [plural(len(others), "other option")])
            if chance:
                rest = Node("cut", chance, [f"{len(others):,} other branches", f"chance {ratio(chance)}"])
                rest.edge = (ratio(chance / node.chance),)
            children[MOST_BRANCHES - 1 :] = [(rest, None)]
        if not children or len(self.nodes) + len(children) > MOST_NODES:
            return
        if isinstance(step, Choose):
            node.kind, doing = "choice", f"{self.program.players[step.player]} to choose"
            self.sights.setdefault((step.place, *position.seen), []).append(number)
        else:
            node.kind = "face down" if is_face_down(step) else "chance"
            doing = "roll" if isinstance(step, Roll) else "chance"
            if isinstance(step, Draw):
                doing = f"draw {position.walk[step.count]}{' face down' * is_face_down(step)}"
        node.lines = [doing, f"line {step.place.line}"]
        for child, result in children:
            child.parent = number
            self._add(child, None if result is None else (*results, result))

    def _chances(self, node: Node, position: Position) -> list[tuple[Node, Value]]:
        """Empty where there are too many to rank."""
        try:
            listed = list(position.chances(self.classes, _MOST_LISTED))
        except OverBudget:
            node.lines.insert(1, "too many results to draw")
            return []
        children = []
        for result, chance, _, alike in listed:
            self.has_alike |= alike > 1
            edge = "like " * (alike > 1) + position.option(result, self.words), ratio(chance)
            children.append((Node("cut", node.chance * chance, [], edge=edge), result))
        return children

    def _options(self, node: Node, position: Position) -> list[tuple[Node, Value]]:
        assert self.solved
        decided = position.decision(self.solved)
        children: list[tuple[Node, Value]] = []
        for result, option in zip(decided.options, Describer(self.program).outline(decided).options, strict=True):
            name, worth = position.option(result, self.words), f"goal {ratio(Fraction(option.worth))}"
            if share := Fraction(option.share):
                tied = f", taken {ratio(share)} of the time" * (share < 1)
                edge = name, f"best: {worth}{tied}"
                children.append((Node("cut", node.chance * share, [], edge=edge, best=True), result))
            else:
                verdict = "not taken" if option.cost else "as good, not taken"
                children.append((Node("passed over", Fraction(0), [worth, verdict], edge=(name,)), None))
        return children

    def _notes(self, same_sight: bool) -> list[str]:
        cut = sum((node.chance for node in self.nodes if node.kind == "cut"), Fraction(0))
        limit = f"Cut at {MOST_NODES} nodes and {MOST_BRANCHES} branches from each"
        notes = [f"{limit}. The chance of meeting a cut is {ratio(cut)}." if cut else "Every play is shown."]
        if self.solved:
            notes.append("A goal is the chooser's expected value, on what the players have seen.")
        if same_sight:
            notes.append("The players cannot tell apart choices in one situation, so they choose alike in them.")
        if self.has_alike:
            notes.append('A branch marked "like" stands for all that differ only by interchangeable cards.')
        return notes


def answer_text(value: Value, program: Program, question: int) -> str:
    if program.questions[question].average:
        return pair_text(value, program.questions[question].of_booleans)
    return ("yes" if value else "no") if isinstance(value, bool) else shown(value, program.questions[question].type)
