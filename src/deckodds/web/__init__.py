"""The page of `deckodds serve`.

`ui` builds it in the server's process, which never reads a deck or a model. `work` does that, in the processes of
`pool`. What the visitor typed goes there as `state`, and `updates` come back.
"""
