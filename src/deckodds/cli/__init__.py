"""The `deckodds` command."""

import _thread
import gc
import sys
import threading
from collections.abc import Sequence
from functools import partial
from importlib import import_module

import click

from deckodds import __version__
from deckodds.cli.output import complain, drop_output
from deckodds.errors import DeckoddsError, LimitError
from deckodds.files import inputs, reason

# A subcommand is the click command NAME in the module cli/NAME.py, which is imported only when it is called for.
COMMANDS = ["run", "play", "draw", "deck", "cards", "optimize", "examples", "serve"]

BAD_INPUT, LIMIT_REACHED, INTERRUPTED, PIPE_CLOSED = 2, 3, 130, 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0].endswith(".odds") or args[0].startswith("example:"):
            ctx.fail(f"To answer a model, write: deckodds run {args[0]}")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        """Turns what can go wrong into a message and an exit status."""
        ctx.call_on_close(partial(inputs.reset, inputs.set([])))
        try:
            super().invoke(ctx)
        except DeckoddsError as error:
            complain(str(error) if error.place else f"error: {error}")
            sys.exit(
                LIMIT_REACHED if isinstance(error, LimitError) else 1 if error.code == "engines disagree" else BAD_INPUT
            )
        except MemoryError:
            complain("error: out of memory")
            sys.exit(LIMIT_REACHED)
        except KeyboardInterrupt:
            complain("interrupted")
            sys.exit(INTERRUPTED)
        except BrokenPipeError:
            drop_output()
            sys.exit(PIPE_CLOSED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, message="deckodds %(version)s")
def deckodds() -> None:
    """Card-game odds: counted exactly, simulated natively, solved for best play.

    Start with: deckodds run example:same_hand
    """


def _unraisable(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that lands in a finaliser or a weak reference's callback, so it is sent again."""
    if isinstance(unraisable.exc_value, KeyboardInterrupt):
        threading.Timer(0.02, _thread.interrupt_main).start()
    else:
        sys.__unraisablehook__(unraisable)


def main(args: Sequence[str] | None = None) -> None:
    gc.set_threshold(100_000)  # Importing and counting make many objects and hardly any cycles.
    sys.unraisablehook = _unraisable
    try:
        deckodds.main(args, prog_name="deckodds", windows_expand_args=False)
    except OSError as error:  # Whatever else opens or writes reports its own faults.
        drop_output()
        complain(f"error: cannot write the output: {reason(error)}")
        sys.exit(BAD_INPUT)
    finally:
        gc.freeze()  # Spares Python a last collection as it exits.
