"""A marker planted in any field must reach the prompt, be named in a note, or be in a field that holds no content."""

import collections.abc
import copy
import random
import typing
from typing import get_args, get_origin

import pytest
from typing_extensions import get_type_hints, is_typeddict

from inspector import inspect
from inspector.core.errors import InputError
from inspector.core.paths import path_of
from inspector.request.recognise import read
from tests import generate
from tests.request.test_wires import BODIES, CHAT, LINK
from tests.samples import user
from tests.sdks import REQUEST_TYPES, options, request_type, required_fields
from tests.support import through

MARKER = "Zq9marker"
# It writes all that it is given, so whatever is missing was lost in reading.
EVERYTHING = "{{ messages | tojson }}{{ tools | tojson }}{{ response_format | default('') | tojson }}"
BASES = {"prompt": {"prompt": "Hi"}, "responses": {"input": [user("Hi")]}}
SETTINGS = {
    *("model", "fallbacks", "metadata", "user", "safety_identifier", "inference_geo", "fallback_credit_token"),
    *("stop", "stop_sequences", "tool_choice", "function_call", "audio", "moderation", "reasoning", "container"),
    *("prompt_cache_key", "prompt_cache_options", "context_management", "compaction", "diagnostics", "resumption"),
    *("background_options", "storage_routing", "logit_bias", "user_profile_id", "workspace_id", "betas"),
}
NO_CONTENT = {"id", "caller", "signature", "toolset_name", "namespace", "logprobs"}
IMAGES = {"url", "image_url", "data"}  # A marker there is refused as no image.


def smallest(hint, key=""):
    hint = next(option for option in options(hint) if option is not type(None))
    if is_typeddict(hint):
        return {key: smallest(own, key) for key, own in required_fields(hint).items()}
    origin = get_origin(hint)
    if origin is typing.Literal:
        return get_args(hint)[0]
    if origin or hint is object:
        return {} if hint is object or origin in (dict, collections.abc.Mapping) else []
    return (LINK if key in IMAGES else "x") if hint is str else hint()


def planted(hint, inside=()):
    """For each field that takes free text, the smallest value with the marker there, and the steps to it."""
    for option in options(hint):
        origin = get_origin(option)
        if option is str:
            yield MARKER, ()
        elif option is object or origin in (dict, collections.abc.Mapping):
            yield {"description": MARKER}, ("description",)
        elif is_typeddict(option):
            if option not in inside:
                base = smallest(option)
                for name, own in get_type_hints(option, include_extras=True).items():
                    yield from (
                        (base | {name: value}, (name, *steps)) for value, steps in planted(own, (*inside, option))
                    )
        elif origin and origin is not typing.Literal:
            yield from (([value], (0, *steps)) for value, steps in planted(get_args(option)[0], inside))


def is_accounted_for(inspection, steps):
    places = set(path_of(*steps).outwards())
    return MARKER in inspection.prompt or any(note.path in places for note in inspection.notes)


@pytest.mark.parametrize("name", REQUEST_TYPES)
def test_every_field_of_the_sdks(name, many_renders):
    hint, base = request_type(name), BASES.get(name, {"messages": [user("Hi")]})
    lost, tried = [], 0
    for field, own in get_type_hints(hint, include_extras=True).items():
        for value, steps in () if field in SETTINGS else planted(own):
            steps = (field, *steps)
            if isinstance(value, list) and isinstance(base.get(field), list):
                value = [*value, *base[field]]
            try:
                inspection = through(EVERYTHING + f"{{# {name} #}}", base | {field: value}, wire=name.partition(",")[0])
            except InputError as error:
                assert steps[-1] in IMAGES and "image" in str(error), (steps, error)
                continue
            tried += 1
            if not (is_accounted_for(inspection, steps) or NO_CONTENT.intersection(steps)):
                lost.append((path_of(*steps), value))
    assert tried and not lost, lost[:5]


def objects_in(value, steps=()):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    found = [(value, steps)] if isinstance(value, dict) else []
    return found + [each for key, item in items for each in objects_in(item, (*steps, key))]


@pytest.mark.parametrize("model", ["Tiny", "Lossy"])
def test_unknown_fields(model, many_renders):
    for seed in range(400):
        rng = random.Random(seed)
        chat = generate.conversation(rng)
        body = copy.deepcopy(rng.choice([chat, generate.as_messages(chat), CHAT, *(own[0] for own in BODIES.values())]))
        wire = read(body).reading.wire
        target, steps = rng.choice([each for each in objects_in(body) if "cachePoint" not in each[1]])
        target["zz_unknown"] = rng.choice([MARKER, [MARKER], {"text": MARKER}])
        assert is_accounted_for(inspect(body, model, wire=wire), (*steps, "zz_unknown")), (seed, steps)
