"""Chat formats: each lays a `Conversation` out as a prompt."""

from typing import NamedTuple


class FormatKind(NamedTuple):
    home: str  # Its class, which is imported only when a model needs it.
    needs_template: bool = False  # The class then takes the model's templates and named tokens.


# By the name that a catalog entry gives. The `text` format counts no conversations.
CHAT_FORMATS = {
    "jinja": FormatKind("inspector.formats.jinja.format:JinjaFormat", needs_template=True),
    "deepseek-v4": FormatKind("inspector.formats.deepseek:DeepSeekV4"),
    "kimi-k3": FormatKind("inspector.formats.kimi_k3:KimiK3"),
    "kimi-k2": FormatKind("inspector.formats.kimi_k2:KimiK2", needs_template=True),
    "openai": FormatKind("inspector.formats.openai.format:OpenAI"),
    "text": None,
}
