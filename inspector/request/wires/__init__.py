"""The wire formats. Of those that fit a body, the first is taken."""

from inspector.request.reader import WireFormat
from inspector.request.wires.chat import ChatCompletions
from inspector.request.wires.messages import AnthropicMessages
from inspector.request.wires.responses import OpenAIResponses

_FORMATS: list[type[WireFormat]] = [
    ChatCompletions,
    AnthropicMessages,
    OpenAIResponses,
]
WIRES = {wire.name: wire for wire in _FORMATS}
