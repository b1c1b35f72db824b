import pickle
import subprocess
import sys

import pytest

from deckodds.cards import Card
from deckodds.decks import folder_loader, memory_loader
from deckodds.errors import InputError


def test_a_file_is_parsed_once_until_it_changes(tmp_path):
    (tmp_path / "deck.txt").write_text("4 Owl")
    load = folder_loader(tmp_path)
    assert load.read("deck.txt", {}) is load.read("deck.txt", {})
    load("deck.txt", {})[0].clear()
    assert load("deck.txt", {})[0] == {Card("Owl"): 4}
    (tmp_path / "deck.txt").write_text("14 Owl")
    assert load("deck.txt", {})[0] == {Card("Owl"): 14}


def test_a_pickled_loader_carries_what_it_has_read(tmp_path):
    (tmp_path / "deck.txt").write_text("4 Owl")
    load = folder_loader(tmp_path)
    load("deck.txt", {})
    sent = pickle.dumps(load)
    (tmp_path / "deck.txt").unlink()
    assert pickle.loads(sent)("deck.txt", {})[0] == {Card("Owl"): 4}


def test_files_in_memory_are_all_that_can_be_loaded():
    load = memory_loader({"deck.txt": b"4 Owl"})
    for file, options in ((__file__, {}), ("deck.txt", {"attributes": __file__})):
        with pytest.raises(InputError, match="no deck file"):
            load(file, options)


@pytest.mark.parametrize(
    ("file", "options", "cause"),
    [
        ("dek.txt", {}, "did you mean 'deck.txt'"),
        (".", {}, "a folder"),
        ("a\0b", {}, "cannot read"),
        ("deck.txt", {"sektion": "side"}, "did you mean `section`"),
        ("deck.txt", {"sideboard": "no"}, "True or False"),
        ("deck.txt", {"sheet": 2}, "must be a text"),
        ("deck.txt", {"sheet": "Cards"}, "not a workbook"),
        ("deck.txt", {"name_column": "Karte"}, "no column 'Karte'"),
        ("deck.txt", {"types": {"cost": "int"}}, "must be one of"),
        ("deck.txt", {"types": {"cost": "number"}}, "no column 'cost'"),
        ("deck.txt", {"encoding": "rot13"}, "no text encoding"),
        ("deck.txt", {"attributes": "deck.txt"}, "this is a list"),
    ],
)
def test_a_wrong_file_or_option(tmp_path, file, options, cause):
    (tmp_path / "deck.txt").write_text("4 Owl")
    with pytest.raises(InputError) as error:
        folder_loader(tmp_path)(file, options)
    assert cause in str(error.value)


def test_importing_the_loaders_imports_no_reader():
    code = "import sys, deckodds.decks; print(sorted({'csv', 'zipfile', 'deckodds.decks.reader'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "[]"
