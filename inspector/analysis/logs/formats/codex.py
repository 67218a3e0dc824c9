"""Codex's rollouts: the items of a Responses conversation, with a running sum of the usage among them."""

from typing import Any

from inspector.analysis.logs.formats.transcript import HistoryError, Transcript
from inspector.analysis.logs.records import Bill, Record, digest, first, seconds, tools_called_in
from inspector.core.conversation import Json
from inspector.core.limits import MAX_HISTORY

_FIGURES = ("cached_input_tokens", "cache_write_input_tokens", "output_tokens")
_NEVER_SENT = "internal_chat_message_metadata_passthrough", "metadata"


class Codex(Transcript):
    def __init__(self, file: str) -> None:
        super().__init__(file)
        self.session: str | None = None
        self.ancestors: set[str] = set()  # A fork's file starts with a copy of theirs.
        self.model: str | None = None
        self.instructions: str | None = None
        self.items: list[Json] = []
        self.reply_start: int | None = None  # The first item that the model has written since the last usage.
        self.running: Json = {}
        self.usage_comes_first = False  # Early versions write it before the reply's items.

    @staticmethod
    def claims(entry: Json) -> bool:
        return "payload" in entry and entry.get("type") in (
            "session_meta",
            "response_item",
            "turn_context",
            "event_msg",
        )

    def add(self, entry: Json, line: int) -> Record | None:
        if len(self.items) > MAX_HISTORY:
            raise HistoryError(line)
        kind, payload = entry.get("type"), entry.get("payload") or {}
        if kind == "session_meta":
            self.start(payload)
        elif kind == "turn_context":
            self.model = payload.get("model") or self.model
        elif kind == "response_item" and payload.get("type") != "ghost_snapshot":
            self.add_item(payload)
        elif kind == "compacted":
            self.compact(payload)
        elif kind == "event_msg" and payload.get("type") == "thread_rolled_back":
            self.roll_back(payload["num_turns"])
        elif kind == "event_msg" and payload.get("type") == "token_count" and payload.get("info"):
            return self.call(payload["info"], seconds(entry.get("timestamp")))
        return None

    def start(self, meta: Json) -> None:
        name = meta.get("id")
        if name != self.session and name not in self.ancestors:
            self.session, self.ancestors, self.items, self.running, self.reply_start = name, set(), [], {}, None
            self.instructions = first(meta.get("base_instructions"), "text")
        spawn = first(first(meta.get("source"), "subagent"), "thread_spawn")
        parents = meta.get("forked_from_id"), meta.get("parent_thread_id"), first(spawn, "parent_thread_id")
        self.ancestors.update(filter(None, parents))

    def add_item(self, item: Json) -> None:
        kind = item.get("type", "")
        if item.get("role") == "user":  # A reply that was cut short has no usage, and is history now.
            self.reply_start = None
        elif self.reply_start is None and (item.get("role") == "assistant" or kind.endswith(("reasoning", "_call"))):
            self.reply_start = len(self.items)
        self.items.append(_as_sent(item))

    def compact(self, compacted: Json) -> None:
        if (history := compacted.get("replacement_history")) is None:
            summary = {"type": "message", "role": "user", "content": compacted.get("message")}
            history = [*(item for item in self.items if item.get("role") == "user"), summary]
        self.items = [_as_sent(item) for item in history if item.get("type") != "ghost_snapshot"]
        self.reply_start = None

    def roll_back(self, turns: int) -> None:
        starts = [index for index, item in enumerate(self.items) if item.get("role") == "user"]
        if turns and starts:
            self.items, self.reply_start = self.items[: starts[-turns:][0]], None

    def call(self, info: Json, time: float | None) -> Record | None:
        """The event is written again whenever a rate limit changes, with the sum as it was."""
        before, running = self.running, info.get("total_token_usage") or {}
        if running and running == before:
            return None
        self.running = running
        usage = info.get("last_token_usage") or {key: running[key] - before.get(key, 0) for key in running}
        if not usage.get("input_tokens"):
            return None
        if not before:
            self.usage_comes_first = self.reply_start is None
        end = len(self.items) if self.usage_comes_first or self.reply_start is None else self.reply_start
        self.reply_start = None
        system = {"instructions": self.instructions} if self.instructions else {}
        return Record(
            {"model": self.model, **system, "input": self.items[:end]} if end else None,
            self.model,
            time,
            Bill(usage["input_tokens"], *map(usage.get, _FIGURES)),
            called=tools_called_in(self.items[end:]),
            identity=digest([running, usage]).hex(),  # A fork's copy has a new time, and no id.
            is_original=not self.ancestors,
            thread=self.session or self.file,
        )


def _as_sent(item: Json) -> Json:
    sent: dict[str, Any] = {key: value for key, value in item.items() if key not in _NEVER_SENT}
    if isinstance(output := sent.get("output"), dict):
        sent["output"] = [output] if "type" in output else output.get("content")
    return sent
