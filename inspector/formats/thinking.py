"""One thinking control, mapped to each model's own switches."""

from functools import cached_property

from inspector.core.conversation import Conversation, Json
from inspector.core.errors import InputError
from inspector.core.prompt import ChatFormat
from inspector.formats.greeting import greeting

MODES = ("off", "on", "adaptive", "low", "medium", "high", "max")
# For a model that the catalog has no switches for: the names in common use.
_OFF: Json = {"enable_thinking": False, "thinking": False}
_ON: Json = {"enable_thinking": True, "thinking": True}
# Each template has its own name for keeping the reasoning of earlier turns.
_KEEP_ALL: Json = {
    "preserve_thinking": True,
    "keep_all_reasoning": True,
    "clear_thinking": False,
    "truncate_history_thinking": False,
}
_EFFORTS = {level: _ON | {"reasoning_effort": level} for level in ("low", "medium", "high")}


class Thinking:
    def __init__(self, chat_format: ChatFormat, switches: dict[str, Json], defaults: Json) -> None:
        self._format = chat_format
        self._listed = switches
        self._defaults = defaults

    @cached_property
    def switches(self) -> dict[str, Json]:
        """The template arguments of each mode that the model has."""
        if self._listed:
            return self._listed
        found = self._effective({"off": _OFF, "on": _ON}) | self._effective(_EFFORTS)
        return dict(sorted(found.items(), key=lambda item: item[0] == "on"))  # A level says more than "on" does.

    def _effective(self, candidates: dict[str, Json]) -> dict[str, Json]:
        """Those that the format accepts, provided that it tells them apart."""
        samples = {mode: greeting(self._format, arguments) for mode, arguments in candidates.items()}
        accepted = {mode: candidates[mode] for mode in candidates if samples[mode] is not None}
        return accepted if len({samples[mode] for mode in accepted}) > 1 else {}

    def arguments(self, conversation: Conversation, mode: str | bool | None, extra: Json | None) -> Json:
        """What the format is given. The request's settings yield to its template arguments, and those to the caller."""
        arguments = self._from_settings(conversation.settings) | conversation.template_args
        if mode is not None:
            chosen = self._switch(mode)
            own = {"reasoning_effort"}.union(*self.switches.values()) if chosen else set()
            arguments = {key: value for key, value in arguments.items() if key not in own} | chosen
        return self._defaults | arguments | (extra or {})

    def mode_of(self, arguments: Json) -> str | None:
        """The mode that these arguments amount to, judged by what the format writes. None if it has no modes."""
        if not self.switches:
            return None
        sample = greeting(self._format, arguments)
        matches = (mode for mode, own in self.switches.items() if greeting(self._format, arguments | own) == sample)
        return next(matches, "custom")

    def _switch(self, mode: str | bool) -> Json:
        name = ("on" if mode else "off") if isinstance(mode, bool) else str(mode).lower()
        if name not in MODES:
            raise InputError(f"Unknown thinking mode `{mode}`; use one of {', '.join(MODES)}")
        return self.switches.get(name) or self.switches.get("off" if name == "off" else "on", {})

    def _from_settings(self, settings: Json) -> Json:
        arguments = dict(settings)
        thinking = arguments.pop("thinking", None)
        if isinstance(thinking, dict):
            arguments |= {"reasoning_effort" if key == "effort" else key: thinking[key] for key in thinking}
            if arguments.pop("keep", None) == "all":
                arguments = _KEEP_ALL | arguments
            kind = arguments.pop("type", None)
            thinking = kind if kind in (None, "adaptive") else kind != "disabled"
        arguments = {key: value for key, value in arguments.items() if value is not None}
        if arguments.get("reasoning_effort") == "none" and "off" in self.switches:
            del arguments["reasoning_effort"]
            thinking = thinking or False
        if thinking is None:
            return arguments
        return self._switch(thinking) | arguments if thinking else arguments | self._switch(False)
