"""The quick question: a deck, groups of its cards, and what is wanted in a hand."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from nicegui import ui

from deckodds.errors import DeckoddsError
from deckodds.web.pool import Pool
from deckodds.web.state import MOST_ROWS, Draft, Group, How, Question, Wanted, sample_wants
from deckodds.web.ui.deck import DeckForm
from deckodds.web.ui.parts import Picker, box, button, choice, count_field, field, icon_button, in_words, tell, text
from deckodds.web.ui.results import Results
from deckodds.web.updates import DeckRead


class QuickForm:
    def __init__(
        self, pool: Pool, question: Question, edited: Callable[[], None], open_model: Callable[[Draft], None]
    ) -> None:
        self.request = question
        self._pool = pool
        self._edited = edited
        self._open_model = open_model
        self._read: DeckRead | None = None
        self._is_read = False
        self._want_pickers: list[Picker] = []
        self._group_pickers: list[Picker] = []
        with box("stack form"):
            self._deck = DeckForm(question, self._changed)
            with box("card", "section"):
                with box("line spread"):
                    text("Hand", tag="h2")
                    count_field("Cards drawn", question.seen, partial(self._set, question, "seen")).classes("wide")
                self._wants = box("stack")
                self._groups = box("stack")
                with box("line"):
                    button("Add a want", self._add_want, "add")
                    button("Add a group", self._add_group, "add").props('title="A name for several cards"')
                    button("Open as model", self._as_model, "code").classes("last")
        self._results = Results(pool, question, self._heard)
        self._show_rows()
        self._results.refresh()

    def _changed(self) -> None:
        self._is_read = False
        self._offer()
        self._results.refresh()
        self._edited()

    def _set(self, owner: object, name: str, value: object) -> None:
        setattr(owner, name, value)
        self._changed()

    def _heard(self, update: object) -> None:
        if isinstance(update, DeckRead):
            self._read, self._is_read = update, True
            self._deck.show(update)
            self._offer()
            self._replace_sample(set(update.terms))
        elif isinstance(update, DeckoddsError) and not self._is_read:
            self._deck.unread()

    def _replace_sample(self, known: set[str]) -> None:
        """Wants that the visitor did not write should not meet the visitor's own deck with an error."""

        def unknown(wants: list[Wanted]) -> int:
            return sum(term not in known for wanted in wants for term in wanted.terms)

        if self.request.wants in sample_wants() and unknown(self.request.wants) > 1:
            self.request.wants = next((wants for wants in sample_wants() if not unknown(wants)), [Wanted()])
            self._show_rows()
            self._changed()

    def _offer(self) -> None:
        groups = [group.name.strip() for group in self.request.groups if group.name.strip()]
        for picker in self._want_pickers:
            picker.offer([*groups, *(self._read.terms if self._read else ())])
        for picker in self._group_pickers:
            picker.offer(self._read.names if self._read else ())

    def _show_rows(self) -> None:
        with self._wants.clear():
            self._want_pickers = [self._want_row(wanted) for wanted in self.request.wants]
            if not self.request.wants:
                text("With no want, each card’s chances are shown.", "quiet")
        with self._groups.clear():
            if self.request.groups:
                text("Groups, to use in wants", tag="h3")
            self._group_pickers = [self._group_row(group) for group in self.request.groups]
        self._offer()

    def _want_row(self, wanted: Wanted) -> Picker:
        def set_how(how: How) -> None:
            up_to.visible = how == "between"
            if how == "between" and not wanted.up_to:
                up_to.value = wanted.count
            self._set(wanted, "how", how)

        with box("line want"):
            label = "I want" if wanted is self.request.wants[0] else "and"
            choice(label, {how: how for how in get_args(How)}, wanted.how, set_how).classes("how")
            count_field("count", wanted.count, partial(self._set, wanted, "count"))
            up_to = count_field("and", wanted.up_to, partial(self._set, wanted, "up_to"))
            up_to.visible = wanted.how == "between"
            with box("line rest"):
                picker = Picker("of these cards", wanted.terms, partial(self._set, wanted, "terms")).classes("grow")
                icon_button("close", "Remove this want", partial(self._remove, wanted))
        return picker

    def _group_row(self, group: Group) -> Picker:
        with box("line group"):
            field("Group name", group.name, partial(self._set, group, "name")).classes("name")
            with box("line rest"):
                picker = Picker("Its cards", group.cards, partial(self._set, group, "cards")).classes("grow")
                icon_button("close", "Remove this group", partial(self._remove, group))
        return picker

    def _add_want(self) -> None:
        if len(self.request.wants) < MOST_ROWS:
            self.request.wants.append(Wanted())
            self._show_rows()
            self._edited()
            ui.run_javascript(f"deckodds.focusLast({self._wants.id}, '.rest input')")

    def _add_group(self) -> None:
        if len(self.request.groups) < MOST_ROWS:
            self.request.groups.append(Group())
            self._show_rows()
            self._edited()
            ui.run_javascript(f"deckodds.focusLast({self._groups.id}, '.name input')")

    def _remove(self, row: Wanted | Group) -> None:
        self.request.wants = [wanted for wanted in self.request.wants if wanted is not row]
        self.request.groups = [group for group in self.request.groups if group is not row]
        self._show_rows()
        self._changed()

    async def _as_model(self) -> None:
        def heard(update: object) -> None:
            if isinstance(update, Draft):
                self._open_model(update)

        try:
            await self._pool.run("open_as_model", self.request, tell=heard)
        except DeckoddsError as error:
            tell(in_words(error))
