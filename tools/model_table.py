"""Write the table of docs/models.md from the catalog: `python -m tools.model_table`."""

import re
import tomllib
from pathlib import Path

from inspector.models.catalog import Entry

ROOT = Path(__file__).resolve().parent.parent
DOC = ROOT / "docs" / "models.md"


def updated_doc() -> str:
    lines = ["| Id | Hub repo | Format | Context | Thinking modes | Tested against |", "| --- " * 6 + "|"]
    for fields in tomllib.loads((ROOT / "inspector/models/catalog.toml").read_text("utf-8"))["models"]:
        entry = Entry(**fields)
        tested = entry.tested + (f" **{entry.caveat}**" if entry.caveat else "")
        cells = [f"`{entry.id}`", entry.repo, entry.format, f"{entry.context:,}", ", ".join(entry.thinking), tested]
        lines.append(f"| {' | '.join(cells)} |")
    return re.sub(r"(?s)(?<=<!-- catalog -->\n).*?(?=<!-- end -->)", "\n".join(lines) + "\n", DOC.read_text("utf-8"))


if __name__ == "__main__":
    DOC.write_text(updated_doc(), "utf-8")
