"""Where the opener of the reply starts: the place where a prompt parts from one rendered without it."""

from contextlib import suppress

from msgspec.structs import replace

from inspector.core.conversation import Conversation
from inspector.core.errors import FormatError, RunawayTemplateError
from inspector.counting import Rendered
from inspector.formats.greeting import greeting


def opener_start(rendered: Rendered, conversation: Conversation, tail: int) -> int:
    """Nothing from `tail` on came from the request. With no opener, the answer is the prompt's length."""
    prompt, render = rendered.prompt.text, rendered.model.chat_format.render
    if not conversation.opens_reply:
        return len(prompt)
    with suppress(FormatError, RunawayTemplateError):
        opener = _usual_opener(rendered) if conversation.messages[-1].role == "user" else ""
        if opener and prompt.endswith(opener, tail):
            return len(prompt) - len(opener)
        without = render(replace(conversation, opens_reply=False), rendered.arguments).text
        if prompt.startswith(without):
            return max(tail, len(without))
        if without.startswith(prompt[:tail]):
            pairs = enumerate(zip(prompt[tail:], without[tail:], strict=False), tail)
            return _before_control(next((index for index, (a, b) in pairs if a != b), len(prompt)), tail, rendered)
    return len(prompt)


def _usual_opener(rendered: Rendered) -> str:
    """After a user's turn it is the same in any conversation, so a tiny one saves a second long render."""
    whole, without = (greeting(rendered.model.chat_format, rendered.arguments, opens) for opens in (True, False))
    return whole[len(without) :] if whole and without is not None and whole.startswith(without) else ""


def _before_control(position: int, earliest: int, rendered: Rendered) -> int:
    """Two control tokens can start alike, as <|end|> and <|assistant|> do. Step back to the start of this one."""
    prompt = rendered.prompt.text
    for token in rendered.model.vocabulary.added.values():
        if (start := prompt.find(token, max(earliest, position - len(token) + 1), position + len(token) - 1)) >= 0:
            return start
    return position
