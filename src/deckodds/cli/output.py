"""Standard output and standard error, whatever they are connected to."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import TextIO

import click

from deckodds.errors import InputError
from deckodds.render import write
from deckodds.render.document import Block
from deckodds.render.terminal import Screen


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty() and os.environ.get("TERM") != "dumb"


def screen_of(stream: TextIO | None) -> Screen:
    """What the stream can show. Colour is for terminals, unless NO_COLOR is set."""
    width = 0
    with suppress(OSError, ValueError):
        width = os.get_terminal_size(stream.fileno()).columns if stream else 0
    with suppress(KeyError, ValueError):
        width = int(os.environ["COLUMNS"])
    colour = is_terminal(stream) and not os.environ.get("NO_COLOR")
    encoding = getattr(stream, "encoding", None) or "utf-8"
    return Screen(width if width > 0 else Screen().width, colour, encoding, folds=is_terminal(stream))


def print_document(blocks: Sequence[Block], format: str = "table") -> None:
    print_text(write(blocks, format, screen_of(sys.stdout)))


def print_text(text: str) -> None:
    """Text that has been made safe. A file or pipe gets it in UTF-8 if its own encoding cannot hold it."""
    screen = screen_of(sys.stdout)
    try:
        if screen.can_show(text):
            click.echo(text, nl=False, color=screen.colour)
        elif sys.stdout.isatty():
            click.echo(screen.safe(text, keep="\n\t"), nl=False)
        else:
            click.echo(text.encode("utf-8", "backslashreplace"), nl=False)
    except BrokenPipeError:
        raise
    except OSError as error:
        drop_output()
        raise InputError(f"cannot write the output: {error.strerror}") from None


def complain(message: str) -> None:
    """Say something on standard error."""
    with suppress(OSError):
        click.echo(screen_of(sys.stderr).safe(message, keep="\n"), err=True)


def drop_output() -> None:
    """Send what is still buffered nowhere, so that Python does not fail on it again as it exits."""
    with suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
