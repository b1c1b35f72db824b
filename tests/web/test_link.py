import base64
import json
import tracemalloc
import zlib
from dataclasses import replace

import pytest
from hypothesis import given, settings, strategies as st

from deckodds import InputError
from deckodds.web import link
from deckodds.web.state import Draft, Group, Pin, Question, Wanted, first_question

quick = settings(max_examples=150, derandomize=True, deadline=None)


def link_of(data):
    return "1." + base64.urlsafe_b64encode(zlib.compress(data)).decode().rstrip("=")


def test_links_of_version_1_open_as_they_always_did():
    """Links like these are in people's hands. Never change them."""
    assert link.decode(
        "1.eNpNj0FOw0AMRa9SeR1VqI2CFIkVEivKBlVIQIVmGhOCGk8Ye0hRNAfgKJyjF8MOLLrzzP_P_3uCj4QsXSCoJxA8CtSwKhe3jp"
        "pnWleL0_dw-kEo4LU7IJtp72LDyz1_2sM7xqpUxvc38nh_fPfru4trPozVw5Y3bbiCnAuI6JqOWgOcSOx8Ett1tkpN8jX8BwS2Fp"
        "R6j9GUNoY0qPQ0AbkeVds4ctpp5vUfrC7s8q4ARtRT4FLV0ZH8UYKxn30zp663MFpnlNHsuigkmi_XOQ0vEnQuNfoMtVb1ykJy_g"
        "WFFmZX"
    ) == Question(
        text="24 Land\n36 Épée",
        files={"cards.csv": b"name,cost\n\xc9p\xe9e,2\n"},
        reading={"attributes": "cards.csv"},
        types={"cost": "number"},
        groups=[Group("Mana", ["Land"])],
        seen="7",
        wants=[Wanted(["Mana"], "between", "2", "4"), Wanted(["cost:2"], "at least", "1")],
    )
    assert link.decode(
        "1.eNpNjDEKwzAQBL9ybCWBEBh3hhTOO9QckUJMpFOwD2Iw_ntkVakWZoc5UGpMGdMBTbtigtCNPrxyMYMNwtvbBMwBjvrQIpQrxw"
        "aj110DrI8rf41YC4fnktN2xfr5Vx1oDjLSHefp0PNdk-vyfkSjJemrxgbSzg9t4g-Mby9l"
    ) == Draft('n = param(1)\nask("A", "A" in load("d.txt").draw(n))', {"d.txt": b"1 A\n3 B"}, {"n": "1..3"}, "exact")


EVERYTHING = Question(
    text="4 A\n6 B",
    groups=[Group("g", ["cost<=2"])],
    seen="5",
    wants=[Wanted(["A"], "not between", "1", "2")],
    others=[[Wanted(["same:name"], count="2")]],
    name="mine.txt",
    without="2 B",
    mulligans="1",
    opening="4",
    keep=[Wanted(["B"])],
    changes={"A": -1},
    pins=[Pin("before", Question(file="d", files={"d": b"\xff"}, seen="4", without="A"))],
)


def test_links_of_version_2_open_as_they_always_did():
    """Never change it."""
    assert (
        link.decode(
            "2.eNpVUNFugzAM_BXkZ7qpFesDGg_0NzpUBXAhGtiMOGISyr_PodVUXqLYdz6fb4Ufj04sE-QrCP4K5JAl5Redkwuk0M3sJwf5dQUyIy"
            "rYabcxcxub0LCTz-IEVahScIiqAh9KWAzJY0pwHjdqCUrpeVEGsSQ1yhL5KfjpJqzdE0QRlh7nOPA663R1vu1XRsOe5MnX8mlrtIRvov"
            "Z1uZWe_UbZbhj9MNjOkErBUWuekCx18VCtvhGnvdPL45ymN9Shi7mUkB-OIYXJ0i6LGu88o4q8hni3Q8RabcfvJtDGpzYOz5lC70tRQA"
            "j_iWU706VCVQh_1hN_lg"
        )
        == EVERYTHING
    )


@pytest.mark.parametrize(
    "name", ["wants", "others", "name", "without", "mulligans", "opening", "keep", "changes", "pins"]
)
def test_only_what_version_1_cannot_hold_needs_version_2(name):
    question = replace(first_question(), **{name: getattr(EVERYTHING, name)})
    assert link.encode(first_question()).startswith("1.") and link.encode(question).startswith("2.")
    assert link.decode(link.encode(question)) == question


def test_no_link_holds_trust():
    assert link.encode(Draft("x", trusted=True)) == link.encode(Draft("x"))
    assert not link.decode(link.encode(Draft("x", trusted=True))).trusted


texts = st.text(max_size=8)
settings_typed = st.dictionaries(texts, texts, max_size=2)
files = st.dictionaries(texts, st.binary(max_size=12), max_size=2)
wants = st.builds(Wanted, st.lists(texts, max_size=2), st.sampled_from(["at least", "between"]), texts, texts)
groups = st.builds(Group, texts, st.lists(texts, max_size=2))
rows = st.lists(groups, max_size=2), texts, st.lists(wants, max_size=2)
requests = st.builds(Draft, texts, files, settings_typed, st.sampled_from(["auto", "simulate"])) | st.builds(
    Question, st.booleans(), texts, texts, files, settings_typed, settings_typed, *rows
)


@quick
@given(requests)
def test_whatever_is_typed_comes_back(request):
    assert link.decode(link.encode(request)) == request


def test_a_link_that_is_cut_or_altered_never_opens_as_something_else():
    whole = link.encode(first_question())
    assert len(whole) < 260
    for end in range(len(whole)):
        with pytest.raises(InputError):
            link.decode(whole[:end])
    for place in range(len(whole) - 1):
        with pytest.raises(InputError):
            link.decode(whole[:place] + ("A" if whole[place] != "A" else "B") + whole[place + 1 :])


@pytest.mark.parametrize(
    "content",
    [
        "[]",
        "{}",
        '{"model": {}, "question": {}}',
        '{"model": {"text": 5}}',
        '{"model": {"text": "\\ud800"}}',
        '{"model": {"method": "guess"}}',
        '{"model": {"files": {"a": {"base64": "é"}}}}',
        json.dumps({"question": {"wants": [{}] * 51}}),
        "[" * 100_000,
    ],
    ids=lambda content: content[:40],
)
def test_junk_inside_is_refused(content):
    with pytest.raises(InputError, match="damaged"):
        link.decode(link_of(content.encode()))


@pytest.mark.parametrize(
    "text",
    [
        "3.AAAA",
        link_of(b'{"question": {"without": "A"}}'),
        link_of(b'{"model": {"trusted": true}}'),
        link_of(b'{"model": {"trials": 5}}'),
    ],
)
def test_a_link_from_a_later_version_says_so(text):
    with pytest.raises(InputError, match="newer deckodds"):
        link.decode(text)


def test_a_bomb_is_not_unpacked():
    bomb = link_of(b" " * 100_000_000)
    tracemalloc.start()
    with pytest.raises(InputError, match="unpacks to over 12 MB"):
        link.decode(bomb)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * link.MOST_BYTES
