"""The standard streams, whatever they are connected to."""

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
    print_text(write(blocks, format, screen_of(sys.stdout)), format)


def print_text(text: str, format: str = "") -> None:
    """Text that has been made safe. A file or pipe gets UTF-8, except that a table is made to fit its encoding."""
    screen = screen_of(sys.stdout)
    if format != "table" and not (sys.stdout and sys.stdout.isatty()):
        click.echo(text.encode("utf-8", "backslashreplace"), nl=False)
    else:
        click.echo(text if screen.can_show(text) else screen.safe(text, keep="\n\t"), nl=False, color=screen.colour)


def read_input(most: int) -> bytes:
    with suppress(OSError, ValueError):
        if sys.stdin:
            return sys.stdin.buffer.read(most)
    raise InputError("standard input is closed, so `-` cannot be read", hint="name a file")


def complain(message: str) -> None:
    """Say something on standard error."""
    with suppress(OSError):
        click.echo(screen_of(sys.stderr).safe(message, keep="\n"), err=True)


def drop_output() -> None:
    """Send what is still buffered nowhere, so that Python does not fail on it again as it exits."""
    with suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
