"""Inputs to start from."""

import io
import json
from functools import cache
from typing import Any

from PIL import Image, ImageDraw

from inspector.core.images import data_url

WEATHER_TOOL = {
    "name": "get_weather",
    "description": "Current weather for a city",
    "parameters": {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]},
}


def as_text(body: Any) -> str:
    return json.dumps(body, indent=2, ensure_ascii=False)


@cache
def examples() -> dict[str, str]:
    """A first visit shows the first that its model counts with no note."""
    photo, question = _mountain(), "This is Zermatt. Do I need a coat today?"
    system, answer = "You are a concise travel assistant.", '{"celsius": -4, "sky": "clear"}'
    call = {"name": "get_weather", "arguments": '{"city": "Zermatt"}'}
    chat: dict[str, Any] = {
        "messages": [
            {"role": "system", "content": system},
            {
                "role": "user",
                "content": [{"type": "text", "text": question}, {"type": "image_url", "image_url": {"url": photo}}],
            },
            {"role": "assistant", "tool_calls": [{"id": "call_1", "type": "function", "function": call}]},
            {"role": "tool", "tool_call_id": "call_1", "content": answer},
        ],
        "tools": [{"type": "function", "function": WEATHER_TOOL}],
    }
    asked = "Do I need a coat in Zermatt today?"
    without_image = chat | {
        "messages": [chat["messages"][0], {"role": "user", "content": asked}, *chat["messages"][2:]]
    }
    source = {"type": "base64", "media_type": "image/png", "data": photo.partition(",")[2]}
    use = {"type": "tool_use", "id": "call_1", "name": "get_weather", "input": {"city": "Zermatt"}}
    tool = {"input_schema" if key == "parameters" else key: value for key, value in WEATHER_TOOL.items()}
    messages = {
        "system": system,
        "messages": [
            {"role": "user", "content": [{"type": "text", "text": question}, {"type": "image", "source": source}]},
            {"role": "assistant", "content": [use]},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "call_1", "content": answer}]},
        ],
        "tools": [tool],
    }
    return {
        "Chat Completions request": as_text(chat),
        "Anthropic Messages request": as_text(messages),
        "Tools, with no image": as_text(without_image),
        "A short chat": as_text(
            {"messages": [{"role": "system", "content": system}, {"role": "user", "content": asked}]}
        ),
        "Plain text": "Tokens aren't words: 1234567, naïveté, 東京タワー, مرحبا بالعالم, 👩‍👩‍👧.\n",
    }


def _mountain() -> str:
    picture = Image.new("RGB", (1024, 768), "#bfe0fb")
    draw = ImageDraw.Draw(picture)
    draw.ellipse((780, 90, 900, 210), "#ffd35c")
    draw.polygon([(0, 768), (430, 150), (640, 480), (760, 370), (1024, 768)], "#66738f")
    draw.polygon([(430, 150), (325, 300), (405, 270), (455, 320), (525, 300)], "#ffffff")
    file = io.BytesIO()
    picture.quantize(4).save(file, "PNG", optimize=True)
    return data_url(file.getvalue(), "image/png")
