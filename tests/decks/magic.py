"""Invented cards, in each form that bulk files have."""

import gzip
import json


def card(name, type_line, cost="", cmc=0.0, colors="", makes="", layout="normal", **more):
    made = {"produced_mana": [*makes]} if makes else {}
    fields = {"type_line": type_line, "mana_cost": cost, "cmc": cmc, "colors": [*colors]}
    return {"object": "card", "name": name, "layout": layout} | fields | made | more


def two_faced(layout, front, back, makes=""):
    faces = [{key: face[key] for key in ("name", "type_line", "mana_cost", "colors")} for face in (front, back)]
    whole = {key: f"{front[key]} // {back[key]}" for key in ("name", "type_line")}
    made = {"produced_mana": [*makes]} if makes else {}
    return {"object": "card", "layout": layout, "cmc": front["cmc"], "card_faces": faces} | whole | made


CARDS = [
    card("Kiln Imp", "Token Creature — Imp", layout="token"),
    card("Kiln Imp", "Creature — Imp Wizard", "{1}{R}", 2.0, "R"),
    card("Landslide", "Sorcery", "{R}", 1.0, "R"),
    card("Déjà Flat", "Basic Land — Mountain", makes="R"),
    card('"Half" Pint', "Artifact", "{½}", 0.5, makes="WU"),
    two_faced("modal_dfc", card("Dusk", "Instant", "{2}{U}", 3.0, "U"), card("Shore", "Land"), "U"),
    two_faced("transform", card("Map", "Enchantment", "{G}", 1.0, "G"), card("Ruin", "Legendary Land")),
    card("Unplayed", "Land"),
]
DECK = '4 Kiln Imp (QRV) 1\n4 Landslide\n20 Deja Flat\n1 "Half" Pint\n2 Dusk\n3 Map/Ruin\n6 Nobody'


def _atomic(whole):
    faces = whole.get("card_faces", [whole])
    sides = [
        {"side": side, "faceName": face["name"]} if len(faces) > 1 else {}
        for side, face in zip("ab", faces, strict=False)
    ]
    shared = {"name": whole["name"], "layout": whole["layout"], "manaValue": whole["cmc"]}
    shared |= {"producedMana": whole.get("produced_mana", [])}
    return [
        shared | side | {"type": face["type_line"], "manaCost": face["mana_cost"], "colors": face["colors"]}
        for side, face in zip(sides, faces, strict=True)
    ]


_LINES = "".join(json.dumps(each) + "\n" for each in CARDS).encode()
_ATOMIC = {"meta": {"version": "5"}, "data": {each["name"]: _atomic(each) for each in CARDS[1:]}}
BULK = {
    "array": json.dumps(CARDS, indent=1).encode(),
    "lines": _LINES,
    "gzipped lines": gzip.compress(_LINES, mtime=0),
    "page of a search": json.dumps({"object": "list", "data": CARDS}).encode(),
    "atomic": json.dumps(_ATOMIC, sort_keys=True).encode(),
}
