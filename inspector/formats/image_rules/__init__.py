"""How many tokens an image adds, by each model's own arithmetic. No rule needs a model's files."""

from inspector.core.images import CountedImage, Image
from inspector.formats.image_rules.documented import PATCH, URL_TOKENS, Hosted, Unknown
from inspector.formats.image_rules.gemma import Gemma3
from inspector.formats.image_rules.qwen import QwenVL
from inspector.formats.image_rules.rule import ImageRule
from inspector.formats.image_rules.sizes import Saving, savings

__all__ = ["IMAGE_RULES", "PATCH", "UNKNOWN", "URL_TOKENS", "ImageRule", "Saving", "hosted", "rule_named", "savings"]

hosted = Hosted("hosted", "The hosted models")
UNKNOWN = Unknown("unknown", "No known rule")
_RULES = [
    hosted,
    QwenVL("qwen3-vl", "Qwen3-VL and later", cell=32, fewest=64, most=16_384),
    QwenVL("qwen2-vl", "Qwen2.5-VL", cell=28, fewest=4, most=16_384),
    Gemma3("gemma-3", "Gemma 3"),
]
IMAGE_RULES = {rule.name: rule for rule in _RULES}


def rule_named(name: str) -> ImageRule:
    return UNKNOWN if name == UNKNOWN.name else IMAGE_RULES[name]


def smaller(image: Image) -> list[CountedImage]:
    return [saving.image for saving in savings(image, hosted)]
