"""The wire formats. Of those that fit a body, the first is taken."""

from inspector.request.reader import WireFormat
from inspector.request.wires.chat import ChatCompletions
from inspector.request.wires.converse import BedrockConverse
from inspector.request.wires.gemini import Gemini
from inspector.request.wires.messages import AnthropicMessages
from inspector.request.wires.ollama import Ollama
from inspector.request.wires.parts import MessagesWithParts
from inspector.request.wires.responses import OpenAIResponses
from inspector.request.wires.text import PromptBody, TextBody
from inspector.request.wires.tool_list import ToolList

_FORMATS: list[type[WireFormat]] = [
    TextBody,
    ChatCompletions,
    AnthropicMessages,
    OpenAIResponses,
    Gemini,
    BedrockConverse,
    Ollama,
    MessagesWithParts,
    PromptBody,
    ToolList,
]
WIRES = {wire.name: wire for wire in _FORMATS}
