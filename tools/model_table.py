"""Write the tables of docs/models.md from the catalog: `python -m tools.model_table`."""

import re
from collections import defaultdict
from pathlib import Path

from inspector.models.catalog_files import read_entries
from inspector.models.entry import Entry

DOC = Path(__file__).resolve().parent.parent / "docs" / "models.md"


def updated_doc() -> str:
    entries = read_entries("")
    hosted = {entry.id: entry for entry in entries if entry.group == "Hosted"}
    short_names = {entry.like: entry.id for entry in entries if entry.like in hosted}
    others = [entry for entry in entries if entry.listed and not {entry.id, entry.like} & hosted.keys()]
    tables = {
        "catalog": _table(
            ["Published id", "Short name", "Hub repo", "Format", "Context", "Thinking modes", "Tested against"],
            [[f"`{entry.id}`", f"`{short_names[entry.id]}`", *_facts(entry)] for entry in hosted.values()],
        ),
        "open": _table(
            ["Name", "Images", "Hub repo", "Format", "Context", "Thinking modes", "Tested against"],
            [[f"`{entry.id}`", entry.images, *_facts(entry)] for entry in others if entry.repo],
        ),
        "openai": _table(["Names", "Encoding", "Images", "Tested against"], _alike(others)),
    }
    text = DOC.read_text("utf-8")
    for name, table in tables.items():
        text = re.sub(rf"(?s)(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", table, text, count=1)
    return text


def _alike(entries: list[Entry]) -> list[list[str]]:
    """OpenAI's models, with those that differ only in price and context in one row."""
    rows: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for entry in entries:
        if entry.encoding:
            rows[entry.vocabulary, entry.images, entry.tested].append(f"`{entry.id}`")
    return [[", ".join(names), *facts] for facts, names in rows.items()]


def _facts(entry: Entry) -> list[str]:
    return [entry.repo or "", entry.format, f"{entry.context:,}", ", ".join(entry.thinking), _tested(entry)]


def _tested(entry: Entry) -> str:
    return entry.tested + (f" **{entry.caveat}**" if entry.caveat else "")


def _table(header: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(line)} |\n" for line in [header, ["---"] * len(header), *rows])


if __name__ == "__main__":
    DOC.write_text(updated_doc(), "utf-8")
