"""Requests as a program holds them before its SDK sends them."""

from inspector import count, inspect
from tests.samples import assistant, call, user


def test_sdk_objects_tuples_and_omitted_values():
    import anthropic
    import openai
    from openai.types.chat import ChatCompletionMessage

    reply = ChatCompletionMessage.model_validate(assistant(None, call("1", "f", "{}"), refusal=None, annotations=[]))
    body = {"messages": (user("Hi"), reply), "tools": openai.omit, "stop": anthropic.NOT_GIVEN}
    assert inspect(body, "Tiny").prompt == "<s>user:Hi</s><s>assistant:f{}</s><s>"
    use = anthropic.types.ToolUseBlock(type="tool_use", id="1", name="f", input={})
    assert count((user("Hi"), assistant([use])), "Tiny") == count(body, "Tiny")
