"""How many tokens an image adds, by each model's own arithmetic. No rule needs a model's files."""

from inspector.formats.image_rules.documented import PATCH, URL_TOKENS, Hosted, Unknown
from inspector.formats.image_rules.gemma import Gemma3, Gemma4
from inspector.formats.image_rules.openai import Limits, Patches, Tiles
from inspector.formats.image_rules.qwen import QwenVL
from inspector.formats.image_rules.rule import ImageRule
from inspector.formats.image_rules.sizes import Saving, savings

__all__ = ["IMAGE_RULES", "PATCH", "UNKNOWN", "URL_TOKENS", "ImageRule", "Saving", "hosted", "rule_named", "savings"]

hosted = Hosted("hosted", "The hosted models")
UNKNOWN = Unknown("unknown", "No known rule")
_EARLY, _WIDE = Limits(2048, 1536), Limits(2048, 6144)
_LOW, _HIGH, _ORIGINAL = Limits(512), Limits(2048, 2500), Limits(6000, 10_000)
_RULES = [
    hosted,
    Patches("gpt-5.6", "GPT-5.6", 1.2, Limits(65_535), {"low": _LOW, "high": _HIGH}),
    Patches("gpt-5.5", "GPT-5.5", 1.2, _ORIGINAL, {"low": _LOW, "high": _HIGH}),
    Patches("gpt-5.4", "GPT-5.4, mini and nano", 1.2, _HIGH, {"low": _WIDE, "original": _ORIGINAL}),
    Patches("gpt-5.2", "GPT-5.2", 1.2, _WIDE),
    Tiles("gpt-5", "GPT-5 and 5.1", base=70, per_tile=140),
    Patches("gpt-5-mini", "GPT-5 mini", 1.2, _EARLY, extra=2),
    Patches("gpt-5-nano", "GPT-5 nano", 1.5, _EARLY, extra=2),
    Tiles("gpt-4o", "GPT-4o and 4.1", base=85, per_tile=170),
    Tiles("gpt-4o-mini", "GPT-4o mini", base=2833, per_tile=5667),
    Patches("gpt-4.1-mini", "GPT-4.1 mini", 1.62, _WIDE, extra=1),
    Patches("gpt-4.1-nano", "GPT-4.1 nano", 2.46, _EARLY, extra=1),
    Tiles("o3", "o1 and o3", base=75, per_tile=150),
    Patches("o4-mini", "o4-mini", 1.72, _EARLY, extra=1),
    QwenVL("qwen3-vl", "Qwen3-VL and later", cell=32, fewest=64, most=16_384),
    QwenVL("qwen2-vl", "Qwen2.5-VL", cell=28, fewest=4, most=16_384),
    Gemma4("gemma-4", "Gemma 4"),
    Gemma3("gemma-3", "Gemma 3"),
]
IMAGE_RULES = {rule.name: rule for rule in _RULES}


def rule_named(name: str) -> ImageRule:
    return UNKNOWN if name == UNKNOWN.name else IMAGE_RULES[name]
