"""Takes a visitor's files into memory. Their names are never paths."""

from collections.abc import Callable, Mapping

from nicegui import events, ui

from deckodds.web.state import MOST_FILE_BYTES, MOST_FILES
from deckodds.web.ui.parts import button, tell

_TOO_LARGE = (
    f"The page holds at most {MOST_FILES} files, of {MOST_FILE_BYTES / 10**6:g} MB together. "
    "Save a large workbook as CSV, or use the command line."
)


def upload_button(label: str, take: Callable[[str, bytes], None], takes_drops: bool = False) -> None:
    """With `takes_drops`, page.js also gives it the files that are dropped while it is in view."""

    async def receive(event: events.UploadEventArguments) -> None:
        take(event.file.name or "deck", await event.file.read())

    upload = ui.upload(on_upload=receive, on_rejected=lambda: tell(_TOO_LARGE), auto_upload=True, multiple=True)
    upload.props(f"max-file-size={MOST_FILE_BYTES}").classes("hidden")
    upload.on("finish", js_handler=f"() => runMethod({upload.id}, 'reset', [])")
    upload.on("failed", lambda: tell("The file could not be read."), args=[])
    opener = button(label, icon="upload_file").on("click", js_handler=f"() => runMethod({upload.id}, 'pickFiles', [])")
    if takes_drops:
        opener.props(f"data-uploader={upload.id}")


def fits(files: Mapping[str, bytes]) -> bool:
    """Says so to the visitor if they do not."""
    if len(files) > MOST_FILES or sum(map(len, files.values())) > MOST_FILE_BYTES:
        tell(_TOO_LARGE)
        return False
    return True


def file_chip(name: str, remove: Callable[[], None]) -> None:
    ui.chip(name, icon="description", color=None, removable=True, on_value_change=remove).props("square")
