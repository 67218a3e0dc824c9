"""How a visitor's input is read and counted. Every page and export goes through this, so none can disagree."""

import weakref
from contextlib import suppress
from dataclasses import dataclass

from inspector.core.conversation import Json
from inspector.core.errors import InputError
from inspector.core.json_values import parse_json
from inspector.core.limits import MAX_RATE
from inspector.formats.thinking import MODES
from inspector.inspection.result import Inspection, explain
from inspector.models.model import Model
from inspector.models.prices import RATES, Rates
from inspector.request.paste import Paste, read_paste
from inspector.request.wires import WIRES
from inspector.ui.visitor import choices, typed
from inspector.ui.visitor.state import Memory, visitor

READINGS = ("auto", "request", *WIRES)
THINKING = ("as requested", *MODES)


def rate_name(model: str, rate: str) -> str:
    return f"{rate} price of {model}"


@dataclass(frozen=True)
class Reading:
    """A snapshot of the settings. It works outside a rerun too, where there is no session."""

    memory: Memory
    key: str
    read_as: str
    thinking: str | None
    arguments_text: str
    all_choices: Json

    @property
    def counting(self) -> tuple[str | None, str]:
        """The settings that can change a count."""
        return self.thinking, self.arguments_text

    @property
    def template_args(self) -> Json | None:
        try:
            arguments: Json | None = parse_json(self.arguments_text) if self.arguments_text else None
        except InputError as error:
            raise InputError(f"Template arguments: {error}") from None
        return arguments

    def rates(self, model: str) -> Rates:
        """Those that the visitor has typed. One that is no number has its error where it was typed."""
        rates = {}
        for rate in RATES:
            with suppress(InputError):
                if (
                    value := typed.decimal(str(self.all_choices.get(rate_name(model, rate), "")), MAX_RATE)
                ) is not None:
                    rates[rate] = value
        return rates

    def paste(self, text: str) -> Paste:
        return self.memory.remember(f"paste {self.key}", (text, self.read_as), lambda: read_paste(text, self.read_as))

    def inspect(self, paste: Paste, model: Model) -> Inspection:
        return explain(paste.read(model.entry.rules), model, self.thinking, self.template_args)

    def inspected(self, slot: str, paste: Paste, model: Model) -> Inspection:
        """Inspect only when something has changed, so that switching a view never tokenizes again."""
        key = paste, weakref.ref(model), self.counting
        return self.memory.remember(slot, key, lambda: self.inspect(paste, model)).at_rates(self.rates(model.entry.id))


def reading(key: str = "input") -> Reading:
    thinking = choices.among("thinking", THINKING)
    return Reading(
        visitor().memory,
        key,
        choices.among(f"read {key} as", READINGS),
        thinking if thinking in MODES else None,
        choices.get("template arguments", "").strip(),
        dict(visitor().choices),
    )
