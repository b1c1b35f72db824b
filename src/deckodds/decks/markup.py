"""Decks in XML: MTGO's .dek, Cockatrice's .cod and OCTGN's .o8d."""

import re
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl, Locator

from defusedxml import DefusedXmlException, sax

from deckodds.decks import limits, numerals
from deckodds.decks.listing import MAIN, SECTIONS, Entry, Listing
from deckodds.decks.text import tidy, visible

_WEB_PAGE = re.compile(r"<(!doctype\s+html|html|head|body|div|meta|script|table|h1|p)[\s>]", re.IGNORECASE)
_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_FORMATS = {"deck": "MTGO deck", "cockatrice_deck": "Cockatrice deck"}
_ZONES = SECTIONS | {"cards": MAIN, "tokens": "tokens", "planes/schemes": "extra"}
_EXPORT = "export the deck as text or CSV"


def read_markup(text: str, listing: Listing) -> None:
    if _WEB_PAGE.search(text[:2_000]) and not re.match(r"\s*(<\?xml[^>]*>\s*)?<deck\b", text, re.IGNORECASE):
        raise listing.error("this is a web page, not a deck", hint="use the site's export or download button")
    if text.count("<") > 4 * limits.ROWS:
        raise listing.too_large("lines", limits.ROWS)
    try:
        sax.parseString(_DECLARATION.sub("", text).encode(), _Cards(listing), forbid_dtd=True)
    except DefusedXmlException:
        raise listing.error("XML with a DOCTYPE or entities is not read", hint="export the deck again") from None
    except SAXParseException as error:
        raise listing.error(f"the XML is damaged ({error.getMessage()})", error.getLineNumber()) from None


class _Cards(ContentHandler):
    def __init__(self, listing: Listing) -> None:
        super().__init__()
        self.listing = listing
        self.locator = Locator()
        self.open: list[tuple[str, dict[str, str], int]] = []
        """The tag, attributes and line of each element that has not ended."""
        self.text: list[str] = []
        self.zones: dict[tuple[str, int], str] = {}

    def setDocumentLocator(self, locator: Locator) -> None:
        self.locator = locator

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        tag, values = name.lower(), {key.lower(): tidy(visible(value)) for key, value in attrs.items()}
        line = self.locator.getLineNumber() or 1
        if not self.open:
            if tag not in _FORMATS:
                cause = f"this XML (<{name[:40]}>) is not an MTGO or Cockatrice deck, nor one of OCTGN"
                raise self.listing.error(cause, hint=_EXPORT)
            self.listing.format = _FORMATS[tag]
        elif len(self.open) > limits.DEPTH:
            raise self.listing.error("the XML is nested too deeply for a deck", line, _EXPORT)
        elif tag == "section":
            self.listing.format = "OCTGN deck"
        self.open.append((tag, values, line))
        self.text = []

    def characters(self, content: str) -> None:
        self.text.append(content)

    def endElement(self, name: str) -> None:
        tag, values, line = self.open.pop()
        counts = [values[key] for key in ("quantity", "qty", "number") if key in values]
        if tag != "card" and (tag != "cards" or not (counts or "name" in values)):
            if self.open and counts and "name" in values and tag not in ("zone", "section"):
                self.listing.warn(f"skipped <{name[:40]}>, which is no <card>", line=line)
            return
        if not counts:
            raise self.listing.error("this XML is of no known kind: a card has no quantity", line, _EXPORT)
        card = values.get("name") or tidy(visible("".join(self.text)))
        if not 0 < len(card) <= limits.LINE_LENGTH:
            raise self.listing.error("a card's name is missing or too long", line)
        if "count" in values or "copies" in values:
            raise self.listing.error("this XML is of no known kind: a card has two numbers", line, _EXPORT)
        is_side = values.get("sideboard", "").lower() in ("true", "1")
        section = "sideboard" if is_side else self._section(values, line)
        self.listing.entries.append(Entry(line, numerals.count(counts[0], line, self.listing), card, section))

    def _section(self, card: dict[str, str], line: int) -> str:
        """Each element round a card must say where the card is."""
        places = [(values.get("name", MAIN if tag == "zone" else tag), at) for tag, values, at in self.open[1:]]
        places += [(card[key], line) for key in ("zone", "board", "section") if key in card]
        for name, at in places:
            if (name, at) not in self.zones:
                zone = _ZONES.get(name.lower())
                is_apart = zone or self.listing.format == "Cockatrice deck"
                kept = not is_apart and self.listing.keeps(f"the cards in {name[:40]!r} may start outside the deck", at)
                self.zones[name, at] = MAIN if kept else zone or name.lower()
        return next((self.zones[place] for place in places if self.zones[place] != MAIN), MAIN)
