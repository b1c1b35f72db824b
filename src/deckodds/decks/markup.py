"""Decks in XML: MTGO's .dek and Cockatrice's .cod."""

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


def read_markup(text: str, listing: Listing) -> None:
    if _WEB_PAGE.search(text[:2_000]):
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
        self.zone = MAIN
        self.locator = Locator()

    def setDocumentLocator(self, locator: Locator) -> None:
        self.locator = locator

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        tag, values = name.lower(), {key.lower(): tidy(visible(value)) for key, value in attrs.items()}
        line = self.locator.getLineNumber() or 1
        if not self.listing.format:
            if tag not in _FORMATS:
                raise self.listing.error(f"this XML (<{name[:40]}>) is not an MTGO or Cockatrice deck")
            self.listing.format = _FORMATS[tag]
        elif tag == "zone":
            zone = values.get("name", MAIN).lower()
            self.zone = SECTIONS.get(zone, zone)
        elif tag in ("card", "cards"):
            if not 0 < len(values.get("name", "")) <= limits.LINE_LENGTH:
                raise self.listing.error("a card's name is missing or too long", line)
            count = numerals.count(values.get("quantity", values.get("number", "")), line, self.listing)
            section = "sideboard" if values.get("sideboard", "").lower() in ("true", "1") else self.zone
            self.listing.entries.append(Entry(line, count, values["name"], section))
