"""From a command's arguments to its input and its model."""

import sys
from argparse import Namespace
from importlib import import_module
from typing import TYPE_CHECKING, Any

import inspector
from inspector.cli.models import wait_for
from inspector.cli.project import project_of
from inspector.cli.terminal import say
from inspector.core.errors import InputError
from inspector.core.json_values import parse_json
from inspector.core.limits import MAX_BODY_BYTES
from inspector.core.notes import grouped
from inspector.models.catalog import Entry, choose_model, known
from inspector.models.loading import start_loading
from inspector.request.paste import Paste, read_file, read_paste, text_of
from inspector.request.wrappings.literals import starts_one

if TYPE_CHECKING:
    from inspector.inspection.result import Inspection


def read(file: str, options: Namespace) -> Paste:
    if file == "-":
        if sys.stdin is None:
            raise InputError("Standard input is closed")
        return read_paste(text_of(sys.stdin.buffer.read(MAX_BODY_BYTES + 1)), options.read_as)
    return read_file(file, options.read_as)


def keywords(options: Namespace) -> dict[str, Any]:
    """Those that the Python functions share."""
    try:
        template_args = parse_json(options.template_args) if options.template_args else None
    except InputError as error:
        raise InputError(f"--template-args: {error}") from None
    return {"thinking": options.thinking, "template_args": template_args}


def loaded_model(file: str, named: str | None, options: Namespace) -> Entry:
    """That of --model, or else the one that the body has `named` if we know it, or else the project's."""
    model = options.model
    if model is None and not known(named):
        model = project_of(file).model
    if model is None and named is None:
        raise InputError("The input names no model: add --model ID. `token-inspector models` lists them.")
    entry = choose_model(named, model)
    start_loading(entry)
    # This takes a fifth of a second to import, which passes while the vocabulary compiles.
    import_module("inspector.inspection.export")
    wait_for(entry)
    return entry


def inspected(file: str, options: Namespace) -> tuple[Paste, "Inspection"]:
    paste, more = read(file, options), keywords(options)
    entry = loaded_model(file, paste.model, options)
    return paste, inspector.inspect(paste, entry, **more)


def say_caveats(paste: Paste, result: "Inspection", options: Namespace, prefix: str = "") -> None:
    say_reading(paste, options, prefix)
    if not result.exact:
        rate = f"{result.match_rate:.0%}"
        say(f"{prefix}≈: the layout is not published. Such counts equal {rate} of held-out recorded bills.")
    for note in grouped(result.notes):
        say(f"{prefix}note: {note}")


def say_reading(paste: Paste, options: Namespace, prefix: str = "") -> None:
    if options.read_as == "auto" and _could_surprise(paste):
        say(f"{prefix}read as {paste.reading}; --as chooses another reading")


def _could_surprise(paste: Paste) -> bool:
    """Prose read as text surprises nobody, and nor does a bare body with a conversation."""
    if isinstance(paste.value, str):
        return starts_one(paste.value) and not paste.notes
    return bool(paste.wrappings) or paste.wire in ("text", "prompt", "tools")
