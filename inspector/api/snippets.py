"""A request as a ready call to the counting endpoints."""

import json
import pprint
import shlex

from inspector.api.endpoints import ENDPOINTS
from inspector.core.conversation import Conversation, Json, Message, Part
from inspector.inspection.result import Inspection
from inspector.request.paste import Paste
from inspector.request.recognise import as_body, foreign_fields

KEY_VARIABLE = "TOKEN_INSPECTOR_API_KEY"


def request_for(paste: Paste, inspection: Inspection, is_adjusted: bool) -> tuple[str, Json]:
    """The endpoint and the body that give this inspection's total. `is_adjusted`: by settings outside the body."""
    conversation, arguments = inspection.conversation, inspection.arguments
    if conversation is None:
        return ENDPOINTS["text"], {"model": None, "text": inspection.prompt}
    body = as_body(paste.value)
    if paste.wire in ENDPOINTS and not (is_adjusted or "text" in body or any(foreign_fields(body, paste.wire))):
        return ENDPOINTS[paste.wire], {"model": None} | body
    return ENDPOINTS["chat"], {"model": None} | _as_chat(conversation, arguments)


def _as_chat(conversation: Conversation, arguments: Json) -> Json:
    body = {
        "messages": [_chat_message(message) for message in conversation.messages],
        "tools": [tool.definition for tool in conversation.tools],
        "response_format": conversation.response_format,
        "chat_template_kwargs": arguments,
    }
    ending = {"continue_final_message": conversation.messages[-1].prefix, "add_generation_prompt": False}
    return {key: value for key, value in body.items() if value} | ({} if conversation.opens_reply else ending)


def _chat_message(message: Message) -> Json:
    content: list[Json] = [_chat_part(part) for part in message.parts]
    for before, image in reversed(message.images):
        content.insert(before, {"type": "image_url", "image_url": {"url": image.url}})
    calls = [
        {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments}}
        for call in message.calls
        for arguments in [call.arguments if call.raw is None else call.raw]
    ]
    is_one_text = len(content) == 1 and content[0]["type"] == "text"
    fields = {
        "role": message.role,
        "content": message.parts[0].text if is_one_text else content or None,
        "reasoning_content": message.thought if message.reasoning else None,
        "tool_calls": calls or None,
        "tool_call_id": message.call_id and message.call_id.text,
        "name": message.name and message.name.text,
        "tools": [tool.definition for tool in message.tools] or None,
    }
    return {key: value for key, value in fields.items() if value is not None}


def _chat_part(part: Part) -> Json:
    return {"type": "tool_reference", "name": part.text} if part.is_reference else {"type": "text", "text": part.text}


def curl(url: str, body: Json, needs_key: bool) -> str:
    """The body is a quoted here-document: the shell expands nothing in it, and it can be of any size."""
    key = f' \\\n  -H "Authorization: Bearer ${KEY_VARIABLE}"' if needs_key else ""
    return (
        f"curl {shlex.quote(url)} \\\n  -H 'Content-Type: application/json'{key} \\\n  --data-binary @- <<'JSON'\n"
        f"{json.dumps(body, indent=2, ensure_ascii=False)}\nJSON\n"
    )


def python(url: str, body: Json, needs_key: bool) -> str:
    key = f', "Authorization": "Bearer " + os.environ["{KEY_VARIABLE}"]' if needs_key else ""
    return (
        f"import json\n{'import os' + chr(10) if needs_key else ''}from urllib.request import Request, urlopen\n\n"
        f"body = {pprint.pformat(body, width=100, sort_dicts=False)}\n"
        f'headers = {{"Content-Type": "application/json"{key}}}\n'
        f"with urlopen(Request({url!r}, json.dumps(body).encode(), headers)) as reply:\n"
        "    print(json.load(reply))\n"
    )
