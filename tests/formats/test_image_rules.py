"""Each model's image arithmetic, against `transformers`' processors and OpenAI's guide."""

import pytest

from inspector import count, inspect
from inspector.core.errors import FormatError
from inspector.core.images import Image
from inspector.core.paths import ROOT
from inspector.formats.image_rules import IMAGE_RULES, savings
from inspector.models.entry import Entry
from tests.samples import WITH_IMAGES, assistant, call, parts, result, user
from tests.support import assert_adds_up, expected, image_url, need, noted, png_header, write_model

PICTURE, LINK = image_url(png_header(640, 480)), image_url("https://example.com/a.png")


@pytest.mark.parametrize(("rule", "size", "tokens"), expected("image_tokens"))
def test_open_models_rules(rule, size, tokens):
    image = IMAGE_RULES[rule](Image(ROOT, *map(int, size.split("x"))))
    assert (image.tokens if image.counted else None) == tokens
    if image.counted:
        assert image.resized == (image.columns * image.cell, image.rows * image.cell)


@pytest.mark.parametrize(("repo", "title", "reference"), expected("image_prompts"), ids=lambda value: str(value)[:12])
def test_wrapper_tokens_merge_with_their_neighbours_as_the_processors_do(repo, title, reference):
    need(repo)
    content = [PICTURE if item == "image" else parts(item)[0] for item in WITH_IMAGES[title]]
    inspection = inspect([user(content)], repo)
    assert [inspection.total, inspection.ids] == reference
    assert ({image.tokens for image in inspection.images}, inspection.notes) == ({256}, [])
    assert_adds_up(inspection)


@pytest.mark.parametrize(
    ("rule", "size", "detail", "tokens"),
    [
        # The worked examples of OpenAI's guide.
        ("gpt-4o", (1024, 1024), "high", 765),
        ("gpt-4o", (2048, 4096), "high", 1105),
        ("gpt-4o", (4096, 8192), "low", 85),
        ("gpt-5.5", (1024, 1024), "high", 1229),
        ("gpt-5.5", (2048, 2048), "high", 3000),
        # By its rules.
        ("gpt-4o", (None, None), "low", 85),
        ("gpt-5.6", (4096, 512), None, 2458),
        ("gpt-5.6", (4096, 4096), "low", 308),
        ("gpt-5.4", (2048, 2048), None, 3000),
        ("gpt-5.4", (2048, 2048), "low", 4916),
    ],
)
def test_openais_rules(rule, size, detail, tokens):
    image = IMAGE_RULES[rule](Image(ROOT, *size, detail=detail))
    assert image.tokens == tokens and image.formula.endswith(f"{tokens:,}")


def test_a_patch_budget_keeps_whole_patches():
    image = IMAGE_RULES["gpt-4.1-nano"](Image(ROOT, 1800, 2400))  # Also from the guide.
    assert (image.resized, image.columns, image.rows) == ((1056, 1408), 33, 44)


def test_an_image_is_not_counted_without_a_rule_or_a_size(own_models):
    unruled = inspect([user([*parts("a"), PICTURE])], own_models / "tiny")
    assert unruled.total == count([user("a")], "Tiny") and not unruled.images[0].counted
    assert unruled.notes[0].path == "messages[0].content[1]" and "add 414" in unruled.notes[0]  # 23 × 18
    linked = inspect([user([LINK])], Entry("own", folder=str(own_models / "tiny"), images="gpt-4o"))
    assert linked.images[0].tokens == 0 and "add 1,024" in linked.notes[0]
    assert_adds_up(linked)


def test_a_wrapper_is_written_only_where_the_template_takes_images(tmp_path):
    template = (
        "{% for m in messages if m.content is defined %}{% if m.content is string %}{{ m.content }}{% else %}"
        "{% for p in m.content %}{{ p.text }}"
        "{{ '[<|image_pad|>]' if p.type == 'image' and m.role == 'user' }}{% endfor %}{% endif %}{% endfor %}"
    )
    entry = Entry("own", folder=str(write_model(tmp_path, template)), images="qwen3-vl")
    messages = [
        user([*parts("a"), PICTURE, LINK, *parts("b")]),
        assistant("", call("1", "f", {})),
        result("1", [PICTURE]),
    ]
    inspection = inspect(messages, entry)
    assert (inspection.prompt, inspection.total) == ("a[]b", 4 + 20 * 15)
    assert noted(inspection, "uncounted") == ["messages[0].content[2]", "messages[2].content[0]"]
    with pytest.raises(FormatError, match="for each image"):
        count([user([*parts("<|image_pad|>"), PICTURE])], entry)


@pytest.mark.parametrize("rule", IMAGE_RULES.values(), ids=IMAGE_RULES)
def test_offered_sizes_really_save(rule):
    image = Image(ROOT, 4000, 3000)
    now, offers = rule(image).tokens, savings(image, rule, budget=250)
    most = {"Half the tokens": now // 2, "A quarter of the tokens": now // 4, "At most 250 tokens": 250}
    assert bool(offers) != rule.name.startswith("gemma")  # Gemma resizes every image to one area.
    for label, small, saved in offers:
        assert rule(Image(ROOT, small.width, small.height)).tokens == now - saved <= most[label]
        assert small.height == small.width * 3 // 4
        assert rule(Image(ROOT, small.width + 1, (small.width + 1) * 3 // 4)).tokens > most[label]
