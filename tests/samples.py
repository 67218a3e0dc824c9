"""Requests that the tests and the reference script share. Standard library only."""

from datetime import datetime

SCRIPTS = (
    "Héllo, wörld. Привет, мир. 你好，世界。こんにちは。안녕하세요. مرحبا بالعالم. שלום עולם. नमस्ते दुनिया. สวัสดี "
    "👩‍👩‍👧 🇯🇵 e\u0301 ﬁ 1234567\t<&'\">\n"
)


def tool(name, description, **properties):
    parameters = {"type": "object", "properties": properties, "required": [*properties][:1]}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


def call(id, name, arguments):
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}


def system(content):
    return {"role": "system", "content": content}


def user(content):
    return {"role": "user", "content": content}


def assistant(content, *calls, **fields):
    return {"role": "assistant", "content": content, **fields} | ({"tool_calls": [*calls]} if calls else {})


def result(id, content):
    return {"role": "tool", "tool_call_id": id, "content": content}


def parts(*texts):
    return [{"type": "text", "text": text} for text in texts]


WEATHER = tool(
    "get_weather",
    "Wetter für eine Stadt <heute & morgen>",
    city={"type": "string", "description": "The city's name"},
    days={"type": "integer", "description": "How far ahead"},
)
SEARCH = tool("find_trains", "Search the timetable", origin={"type": "string", "description": "Where from"})

# Each is in the shape that `transformers` takes, so the reference is given exactly what we are.
CONVERSATIONS = {
    "one turn": {"messages": [user("What is a token?")]},
    "many scripts": {"messages": [system("Answer briefly."), user(SCRIPTS), assistant("Bonjour ✓"), user("Encore")]},
    "look-alikes": {
        "messages": [user("user"), assistant("assistant"), user("  padded\n"), assistant("twice"), user("twice")]
    },
    "awkward text": {"messages": [user('He said "hi"\\ \ue000\ue001 {{ x }}\n\tend'), assistant("system"), user("0")]},
    "tools": {"messages": [system("Use the tools."), user("Rain in Köln?")], "tools": [WEATHER, SEARCH]},
    "one call": {
        "messages": [
            user("Rain in Köln?"),
            assistant("", call("call00001", "get_weather", {"city": "Köln", "days": 2})),
            result("call00001", '{"rain": true, "note": "nass"}'),
        ],
        "tools": [WEATHER, SEARCH],
    },
    "parallel calls": {
        "messages": [
            system("You plan trips."),
            user("Plan 東京 and Oslo."),
            assistant(
                "Checking both.",
                call("call00001", "get_weather", {"city": "東京", "options": {"units": ["C", "mm"]}, "exact": True}),
                call("call00002", "find_trains", {"origin": "Oslo\nS"}),
                reasoning_content="Two look-ups are needed.",
            ),
            result("call00002", "No trains today"),
            result("call00001", "晴れ"),
            assistant("Sunny, but no trains."),
            user("Thanks!"),
        ],
        "tools": [WEATHER, SEARCH],
    },
    "reasoning": {
        "messages": [
            user("Is 91 prime?"),
            assistant("It is not.", reasoning_content="Seven times thirteen."),
            user("And 97?"),
        ]
    },
}

ENDINGS = {
    "prefill": {"messages": [user("Name a bee."), assistant("The common")], "continue_final_message": True},
    "prefill with a space": {"messages": [user("Name a bee."), assistant("The ", prefix=True)]},
    "partial": {"messages": [user("Name a bee."), assistant("The", partial=True, reasoning_content="Hm")]},
    "empty prefill": {"messages": [user("Name a bee."), assistant("")], "continue_final_message": True},
    "closed": {"messages": [user("Name a bee."), assistant("Mason")], "add_generation_prompt": False},
}

SPECIAL_TOKENS = {"bos_token": "<s>", "eos_token": "</s>"}

# Texts whose tokens do not simply spell them, for one vocabulary or another.
TEXTS = [
    "Hello, world",
    SCRIPTS,
    "  Leading and  double spaces,\r\nCRLF and a trailing one ",
    "Cafe\u0301 Ångström İstanbul straße ＦＵＬＬ ｶﾞ ½ …",
    "unaffable tokenization's [CLS] </s> <|endoftext|> end",
    "a\x04b \x00 zero\u200bwidth soft\u00adhyphen\u00a0nbsp",
    "🦜🦜 parrots, 𓀀word and " + "x" * 120 + " after",
    "\u1112\u1161\u11ab\u1100\u1173\u11af decomposed",
]


def sentencepiece_bpe():
    """A small `tokenizer.json` in the style of Llama 2: ▁ for spaces, and bytes for whatever it lacks."""
    merges = [["▁", "▁"], ["l", "l"], ["H", "e"], ["He", "ll"], ["▁", "Hell"], ["▁Hell", "o"], ["▁", "a"], ["n", "d"]]
    tokens = ["<unk>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256)), *"▁Habcdefghijklmnopqrstuvwxyz,é"]
    vocab = {token: id for id, token in enumerate(tokens + ["".join(pair) for pair in merges])}
    flags = {"single_word": False, "lstrip": False, "rstrip": False, "normalized": False, "special": True}
    steps = [{"type": "Prepend", "prepend": "▁"}, {"type": "Replace", "pattern": {"String": " "}, "content": "▁"}]
    model = {"type": "BPE", "vocab": vocab, "merges": merges, "unk_token": "<unk>", "byte_fallback": True}
    return {
        "version": "1.0",
        "added_tokens": [{"id": id, "content": tokens[id], **flags} for id in (0, 1)],
        "normalizer": {"type": "Sequence", "normalizers": steps},
        "model": model | {"fuse_unk": True},
    } | dict.fromkeys(("truncation", "padding", "pre_tokenizer", "post_processor", "decoder"))


AGENT = {
    "model": "any",
    "messages": [
        system("S"),
        user("Go"),
        assistant(None, call("1", "get_weather", "{}")),
        result("1", "Rain"),
        user("So?"),
    ],
    "tools": [WEATHER, SEARCH],
    "stream": True,
}


TODAY = datetime(2026, 3, 14)  # For templates that print the date.
IMAGE_SIZES = [
    *((1, 1), (20, 30), (42, 70), (48, 80), (255, 257), (512, 512), (640, 480), (1024, 768), (1080, 1920)),
    *((3840, 2160), (4096, 4097), (6000, 4000), (199, 1), (30, 5000), (9000, 50), (3000, 10)),
]
# "image" stands for an image of 640 × 480.
WITH_IMAGES = {
    "first": ["image", "What is it?"],
    "between": ["Compare\n", "image", " with ", "image", "\nplease."],
    "alone": ["image"],
}
