"""Magic's card data: bulk files of Scryfall and MTGJSON, and the index that is kept of them."""
