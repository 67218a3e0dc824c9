"""What a provider's response says that it billed."""

from typing import Any, NamedTuple

from inspector.core.conversation import Json


class Billed(NamedTuple):
    input: int  # All of it, with what was read from a cache or written to one.
    cached: int | None = None
    output: int | None = None


_HOLDERS = ("response", "body", "message")
_INPUT = ("prompt_tokens", "input_tokens", "promptTokenCount", "inputTokens", "prompt_eval_count")
_OUTPUT = (
    "completion_tokens",
    "output_tokens",
    "candidatesTokenCount",
    "thoughtsTokenCount",
    "outputTokens",
    "eval_count",
)
# Anthropic and Bedrock leave these out of their figure for the input.
_READ_APART = ("cache_read_input_tokens", "cacheReadInputTokens")
_WRITTEN_APART = ("cache_creation_input_tokens", "cacheWriteInputTokens")
_READ = ("cached_tokens", "prompt_cache_hit_tokens", "cachedContentTokenCount", *_READ_APART)


def billed_in(*responses: Any) -> Billed | None:
    """From a response, or from the events of a stream, whose later figures replace the earlier."""
    usage = {key: value for response in responses for key, value in _figures(response).items()}
    if (tokens := _first(usage, _INPUT)) is None:
        return None
    if "prompt_tokens" not in usage:  # Gateways repeat Anthropic's fields beside a figure that has them.
        tokens += sum(usage.get(key, 0) for key in _READ_APART + _WRITTEN_APART)
    output = _first(usage, _OUTPUT)
    if "candidatesTokenCount" in usage:
        output = usage["candidatesTokenCount"] + usage.get("thoughtsTokenCount", 0)
    return Billed(tokens, _first(usage, _READ), output)


def written_in(*responses: Any) -> tuple[int | None, int | None]:
    """The tokens that were written to a cache, and those of them that it keeps for an hour."""
    usage = {key: value for response in responses for key, value in _figures(response).items()}
    return _first(usage, (*_WRITTEN_APART, "cache_write_tokens")), usage.get("ephemeral_1h_input_tokens")


def _figures(response: Any, depth: int = 0) -> dict[str, int]:
    if not isinstance(response, dict) or depth > len(_HOLDERS):
        return {}
    usage = response.get("usage") or response.get("usageMetadata")
    if "prompt_eval_count" in response:
        usage = response
    if not isinstance(usage, dict):
        return next(filter(None, (_figures(response.get(key), depth + 1) for key in _HOLDERS)), {})
    details = usage.get("prompt_tokens_details") or usage.get("input_tokens_details") or usage.get("cache_creation")
    fields: Json = usage | (details if isinstance(details, dict) else {})
    numbers = {key: value for key, value in fields.items() if type(value) in (int, float) and 0 <= value < 1e18}
    return {key: int(value) for key, value in numbers.items() if value == int(value)}  # Some exports write 12.0.


def _first(usage: dict[str, int], keys: tuple[str, ...]) -> int | None:
    return next((usage[key] for key in keys if key in usage), None)
