"""What the processors of `transformers` make of images."""

from PIL import Image
from transformers import AutoTokenizer, Gemma3ImageProcessorPil, Gemma3Processor, Qwen2VLImageProcessorPil
from transformers.models.gemma4.image_processing_pil_gemma4 import Gemma4ImageProcessorPil

from tests.places import MODELS
from tests.samples import IMAGE_SIZES, WITH_IMAGES

GEMMA = "google/gemma-3-4b-it"
# As the `preprocessor_config.json` of Qwen3-VL-8B-Instruct and of Qwen2.5-VL-7B-Instruct set them.
QWEN = {
    "qwen3-vl": {"patch_size": 16, "size": {"shortest_edge": 65_536, "longest_edge": 16_777_216}},
    "qwen2-vl": {"patch_size": 14, "size": {"shortest_edge": 3136, "longest_edge": 12_845_056}},
}


def tokens():
    """By rule and size. None where the processor refuses the image."""
    counters = {name: _qwen(Qwen2VLImageProcessorPil(**options)) for name, options in QWEN.items()}
    counters["gemma-4"] = lambda image: int(Gemma4ImageProcessorPil()(image)["num_soft_tokens_per_image"][0])
    return {
        name: {f"{width}x{height}": count(Image.new("RGB", (width, height))) for width, height in IMAGE_SIZES}
        for name, count in counters.items()
    }


def _qwen(processor):
    def count(image):
        try:
            return processor.get_number_of_image_patches(image.height, image.width, {}) // processor.merge_size**2
        except ValueError:
            return None

    return count


def prompts():
    """The number of all of Gemma 3's ids, and those that are not an image's own."""
    tokenizer = AutoTokenizer.from_pretrained(MODELS / GEMMA)
    processor = Gemma3Processor(Gemma3ImageProcessorPil(), tokenizer, tokenizer.chat_template)
    image = {"type": "image", "image": Image.new("RGB", (640, 480))}
    found = {}
    for title, items in WITH_IMAGES.items():
        content = [image if item == "image" else {"type": "text", "text": item} for item in items]
        messages = [{"role": "user", "content": content}]
        (ids,) = processor.apply_chat_template(messages, add_generation_prompt=True, tokenize=True)
        found[title] = [len(ids), [int(id) for id in ids if id != tokenizer.image_token_id]]
    return {GEMMA: found}
