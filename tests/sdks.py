"""The request types of the providers' SDKs. Importing an SDK takes seconds, so only a test that uses one does it."""

import pkgutil
import types
import typing
from typing import NotRequired, Required, get_args, get_origin

from typing_extensions import get_type_hints

REQUEST_TYPES = {
    "chat": "openai.types.chat.completion_create_params:CompletionCreateParamsBase",
    "prompt": "openai.types.completion_create_params:CompletionCreateParamsBase",
    "responses": "openai.types.responses.response_create_params:ResponseCreateParamsBase",
    "messages": "anthropic.types.message_create_params:MessageCreateParamsBase",
    "messages, counting": "anthropic.types.message_count_tokens_params:MessageCountTokensParams",
    "messages, beta": "anthropic.types.beta.message_create_params:MessageCreateParamsBase",
}


def request_type(name):
    return pkgutil.resolve_name(REQUEST_TYPES[name])


def unwrapped(hint):
    while get_origin(hint) in (Required, NotRequired, typing.Annotated):
        hint = get_args(hint)[0]
    return hint


def options(hint):
    hint = unwrapped(hint)
    is_union = get_origin(hint) in (typing.Union, types.UnionType)
    return [each for option in get_args(hint) for each in options(option)] if is_union else [hint]


def required_fields(hint):
    hints = get_type_hints(hint, include_extras=True)
    return {key: own for key, own in hints.items() if get_origin(own) is Required or key == "type"}
