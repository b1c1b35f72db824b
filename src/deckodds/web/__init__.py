"""The page of `deckodds serve`.

The browser runs `static`, and owns what the visitor has entered. It sends all of that, as `state`, with each order to
its `session`. The server's process never reads a deck or a model: `work` does that, in the processes of `pool`, and
`updates` go back under the order's number.
"""
