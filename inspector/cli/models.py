"""`models` and `pull`, and waiting for a model."""

from argparse import Namespace

from inspector.cli.terminal import EXIT_ERROR, print_table, say
from inspector.core.errors import InspectorError
from inspector.models.catalog import Entry, catalog, resolve
from inspector.models.loading import is_on_this_machine, start_loading, update
from inspector.models.progress import Progress


def list_models(options: Namespace) -> int:
    rows = [
        (
            entry.id,
            "yes" if is_on_this_machine(entry) else "no",
            entry.rules,
            "text" if entry.format == "text" else "text, chat",
            f"{entry.context:,}" if entry.context else "",
            entry.folder or entry.repo or entry.vocabulary or "",
        )
        for entry in catalog()
    ]
    print_table(("model", "on this machine", "rules", "counts", "context", "from"), rows, numeric=(4,))
    return 0


def pull(options: Namespace) -> int:
    status = 0
    usual = [entry for entry in catalog() if entry.rules == "hosted" or entry.group == "Teaching"]
    for entry in [resolve(name) for name in options.models] or usual:
        try:
            update(entry)
            wait_for(entry)
            print(f"{entry.id}: ready", flush=True)
        except InspectorError as error:
            say(f"error: {error}")
            status = EXIT_ERROR
    return status


def wait_for(entry: Entry) -> None:
    """Wait for a model, showing its download if there is one."""
    shown = None

    def show(progress: Progress) -> None:
        nonlocal shown
        step = progress.file, int(progress.share * 5)
        if progress.total and step != shown:
            shown = step
            say(f"{entry.id}: downloading {progress}")

    start_loading(entry).wait(show)
