"""An inspection as one self-contained page, with no script in it."""

from collections.abc import Iterator, Sequence
from html import escape

from inspector.core.notes import grouped
from inspector.inspection.groups import Group, by_kind, by_message, by_tool
from inspector.inspection.inside import inside, shares
from inspector.inspection.result import Inspection
from inspector.models.prices import dollars

MAX_COLOURED = 200_000  # Tokens. The rest is shown plain, so that the page still opens.
_HUES = ("3b82f6", "f59e0b", "22b45e", "ec4899", "10b5c4", "a855f7")
_STYLE = """
:root { color-scheme: light dark; font: 15px system-ui, sans-serif }
body { max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
section { display: flex; flex-wrap: wrap; align-items: flex-start; gap: 1rem 3rem }
section div { max-height: 22rem; overflow-y: auto }
td, th { padding: .1rem .8rem .1rem 0; text-align: right; font-variant-numeric: tabular-nums }
:is(td, th):first-child { text-align: left; overflow-wrap: anywhere }
pre { font: 13px/1.7 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere }
i { font-style: normal }
em { padding: 0 1ch; border: 1px solid; border-radius: 1em }
""" + "".join(f"i:nth-child(6n + {n}) {{ background: #{hue}44 }}\n" for n, hue in enumerate(_HUES))


def to_html(inspection: Inspection) -> str:
    title = escape(f"{'' if inspection.exact else '≈ '}{inspection.total:,} tokens on {inspection.model}")
    facts = [f"Input cost {dollars(inspection.cost)}", f"read as {inspection.read_as}"]
    if inspection.thinking:
        facts.append(f"thinking {inspection.thinking}")
    notes = "".join(f"<li>{escape(str(note))}</li>" for note in grouped(inspection.notes))
    tables = {"Kind": _rows(by_kind(inspection))}
    if inspection.conversation:
        tables["Message"] = _rows(by_message(inspection))
    if parts := shares(inside(inspection)):
        tables |= {"Tool": sorted(_rows(by_tool(inspection)), key=lambda row: -row[1]), "Inside the tools": parts}
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">\n'
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        f"<title>{title}</title><style>{_STYLE}</style>\n<h1>{title}</h1><p>{escape(', '.join(facts))}.</p>"
        f"<ul>{notes}</ul>\n<h2>Breakdown</h2><section>"
        f"{''.join(_table(name, rows, inspection.total) for name, rows in tables.items())}</section>\n"
        f"<h2>Prompt</h2><pre>\n{''.join(_prompt(inspection))}</pre></html>\n"
    )


def _rows(groups: list[Group]) -> list[tuple[str, int]]:
    return [(group.label, group.tokens) for group in groups if group.tokens]


def _table(name: str, rows: Sequence[tuple[str, int]], total: int) -> str:
    lines = (f"<tr><td>{escape(label)}<td>{tokens:,}<td>{tokens / total:.1%}" for label, tokens in rows)
    return f"<div><table><tr><th>{name}<th>Tokens<th>Share{''.join(lines)}</table></div>"


def _prompt(inspection: Inspection) -> Iterator[str]:
    data, ends, position = inspection.prompt.encode(), inspection.boundaries.ends, 0
    for segment in inspection.segments:
        source = escape(segment.path or segment.kind)
        if segment.kind in ("image", "unpublished"):
            yield f'<em title="{source}">{segment.kind}: {segment.tokens:,}</em>'
            continue
        yield f'<span title="{source}">'
        last = segment.first_token + segment.tokens
        cuts = ends[segment.first_token : min(last, MAX_COLOURED)].tolist()
        for end in [*cuts, int(ends[last - 1])] if segment.tokens else ():
            is_inside_character = end < len(data) and data[end] & 0xC0 == 0x80
            if end > position and not is_inside_character:
                yield f"<i>{escape(data[position:end].decode())}</i>"
                position = end
        yield "</span>"
    yield escape(data[position:].decode())
