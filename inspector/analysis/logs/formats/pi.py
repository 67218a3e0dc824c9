"""pi's sessions: a tree of entries, or a plain list of them in version 1."""

from typing import Any, NamedTuple

from inspector.analysis.logs.formats.transcript import Transcript, path_to
from inspector.analysis.logs.records import Bill, Record, amount, digest, first, seconds, tools_called_in
from inspector.core.conversation import Json


class _Node(NamedTuple):
    parent: "_Node | None"
    name: str | int  # Its id, or its number in version 1.
    messages: list[Json]  # In the shape of Anthropic's Messages.


class Pi(Transcript):
    def __init__(self, file: str) -> None:
        super().__init__(file)
        self.session, self.model = file, None
        self.nodes: dict[str | int, _Node] = {}
        self.last: _Node | None = None

    @staticmethod
    def claims(entry: Json) -> bool:
        is_header = entry.get("type") == "session" and "cwd" in entry
        return is_header or (entry.get("type") == "message" and first(entry.get("message"), "role") is not None)

    def add(self, entry: Json, line: int) -> Record | None:
        if entry.get("type") == "session":
            self.session, self.nodes, self.last = entry.get("id") or self.file, {}, None
            return None
        parent = self.nodes.get(entry["parentId"]) if "parentId" in entry else self.last
        name = entry.get("id") or len(self.nodes) + 1
        self.last = self.nodes[name] = _Node(parent, name, [])  # An entry that cannot be read keeps the chain whole.
        self.last = self.nodes[name] = _node(entry, name, parent, line)
        return self.call(entry, parent, line)

    def call(self, entry: Json, parent: _Node | None, line: int) -> Record | None:
        """A summary, or a tool that asks a model, has usage too. Its request is not in the log."""
        message = entry.get("message") or entry
        self.model = first(message, "model", "modelId") or self.model
        if not (usage := message.get("usage")):
            return None
        cached, written = usage.get("cacheRead"), usage.get("cacheWrite")
        if not (tokens := usage["input"] + (cached or 0) + (written or 0)):  # It was stopped before it was sent.
            return None
        is_reply = message.get("role") == "assistant"
        history = [own for node in path_to(parent, line) for own in node.messages] if is_reply else []
        return Record(
            {"model": self.model, "messages": history} if history else None,
            self.model,
            seconds(message.get("timestamp") or entry.get("timestamp")),
            Bill(tokens, cached, written, usage.get("output"), usage.get("cacheWrite1h")),
            amount(first(usage.get("cost"), "total")),
            tools_called_in(message.get("content")),
            identity=digest([entry.get("id"), entry.get("timestamp"), usage]).hex(),  # A fork copies its entries.
            thread=self.session if is_reply else None,
        )


def _node(entry: Json, name: str | int, parent: _Node | None, line: int) -> _Node:
    kind = entry.get("type")
    if kind == "compaction":
        return _compacted(entry, name, parent, line)
    if kind == "message":
        return _Node(parent, name, _messages(entry["message"]))
    if kind in ("branch_summary", "custom_message"):
        return _Node(parent, name, _messages(entry | {"role": "user"}))
    return _Node(parent, name, [])


def _compacted(entry: Json, name: str | int, parent: _Node | None, line: int) -> _Node:
    """The summary, then what was kept of the history."""
    node = _Node(None, name, _messages({"role": "user", "summary": entry["summary"]}))
    if "retainedTail" in entry:
        return _Node(node, name, [own for message in entry["retainedTail"] for own in _messages(message)])
    path = path_to(parent, line)
    names = [kept.name for kept in path]
    start = first(entry, "firstKeptEntryId", "firstKeptEntryIndex")
    for kept in path[names.index(start) :] if start in names else ():
        node = kept._replace(parent=node)
    return node


def _messages(message: Json) -> list[Json]:
    role = message["role"]
    if message.get("stopReason") in ("aborted", "error") or message.get("excludeFromContext"):  # Never sent again.
        return []
    if role == "bashExecution":
        return [{"role": "user", "content": f"{message['command']}\n{message['output']}"}]
    content = _content(first(message, "content", "summary"))
    if role == "toolResult":
        content = [{"type": "tool_result", "tool_use_id": message["toolCallId"], "content": content}]
    return [{"role": role if role in ("assistant", "system") else "user", "content": content}] if content else []


def _content(content: Any) -> Any:
    return [_block(block) for block in content] if isinstance(content, list) else content


def _block(block: Json) -> Json:
    kind = block["type"]
    if kind == "toolCall":
        return {"type": "tool_use", "id": block["id"], "name": block["name"], "input": block.get("arguments")}
    if kind == "image":
        return {"type": kind, "source": {"type": "base64", "media_type": block["mimeType"], "data": block["data"]}}
    return {"type": kind, kind: block[kind]} if kind in ("text", "thinking") else block
