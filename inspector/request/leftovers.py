"""Whatever a reader does not take is named in a note, unless it is known to hold no content."""

from collections.abc import Iterator
from typing import Any

from inspector.core.conversation import Json
from inspector.core.notes import Note
from inspector.core.paths import JsonPath


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Inside a message, a block, a call or a tool.
NO_CONTENT = _words("""
    type role id index status state phase detail caller toolset_name allowed_callers transformations
    cache_control prompt_cache_breakpoint cachePoint signature thoughtSignature thought_signature
    media_type mediaType mime_type mimeType modality
    model usage stop_reason stop_sequence finish_reason logprobs parsed parsed_arguments createdAt timestamp
""")
# At the top of a body. Numbers and booleans hold no text, so their fields need no place here.
SETTINGS = _words("""
    model modelId models fallbacks provider route transforms service_tier serviceTier speed inference_geo
    user safety_identifier metadata requestMetadata labels billing_policy access_programs fallback_credit_token
    stop stop_sequences stopSequences stream_options include modalities audio verbosity truncation moderation
    tool_choice toolChoice function_call reasoning_effort thinking reasoning think image
    cache_control prompt_cache_key prompt_cache_options prompt_cache_retention cache_salt
    context_management compaction container diagnostics resumption background_options storage_routing
    betas anthropic_beta anthropic_version keep_alive options safetySettings safety_settings
    inferenceConfig guardrailConfig performanceConfig additionalModelResponseFieldPaths
    api_key api_base base_url api_version custom_llm_provider headers extra_headers extra_query timeout
    stream temperature top_p top_k max_tokens max_completion_tokens max_output_tokens n seed
    presence_penalty frequency_penalty
""")
# These hold an address, or bytes: content, but no text that a model reads.
_OPAQUE = _words("data bytes file_data url image_url audio_url file_url fileUri uri format filename")


class Leftovers:
    def __init__(self) -> None:
        self.notes: list[Note] = []

    def skip(self, path: JsonPath, what: str, value: Any = None) -> None:
        """Note that `what`, at `path`, is not counted. The note gives the tokens of any text in `value`."""
        self.notes.append(Note("uncounted", path, f"{what} is not counted", text="\n".join(_readable(value))))

    def besides(self, fields: Json, path: JsonPath, *taken: str, harmless: frozenset[str] = NO_CONTENT) -> None:
        """Note each of the `fields` that holds text, but for those that the reader has `taken`."""
        for key in fields:
            if key not in taken and key not in harmless and holds_text(fields[key]):
                self.skip(path / key, "this field", fields[key])


def holds_text(value: Any) -> bool:
    if isinstance(value, dict):
        return any(holds_text(item) for key, item in value.items() if key != "type")
    return any(map(holds_text, value)) if isinstance(value, list) else isinstance(value, str) and bool(value)


def _readable(value: Any) -> Iterator[str]:
    if isinstance(value, str) and value:
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _readable(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            is_opaque = key in _OPAQUE or key.endswith(("_id", "Id")) or key.startswith(("encrypted", "redacted"))
            is_plain_document = key == "data" and value.get("type") == "text"
            if is_plain_document or not (is_opaque or key in NO_CONTENT):
                yield from _readable(item)
