"""A chat format that is a Jinja template, given the conversation in the shapes that it reads."""

import hashlib
from datetime import datetime
from functools import partial

from inspector.core.conversation import Conversation, Json
from inspector.core.errors import FormatError
from inspector.core.images import Wrapper
from inspector.core.prompt import ChatFormat, Prompt
from inspector.formats.jinja.habits import Habits
from inspector.formats.jinja.isolation import render_isolated
from inspector.formats.jinja.render import render_here
from inspector.formats.jinja.shaper import Shaper, cut_at_prefill

# By repo, the sha256 of its template, where we know our copy to be the Hub's.
_PUBLISHED = {
    "zai-org/GLM-5.2": "172dc74a35e1752df75ecfb2b2cf9326d2852bb1379868ebeec9571654489679",
    "nvidia/NVIDIA-Nemotron-3-Ultra-550B-A55B-BF16": "82753bef5cedc4932c1ed509b5c9a12be680fd86d1adb65bc3f7398d11c8eebc",
    "MiniMaxAI/MiniMax-M3": "11421244f67553498e5c8112dae02802025bcc4305ec45ad380af95c96f9fe64",
    "poolside/Laguna-S-2.1": "444819b8ad4612870827ac05b9147fe9e3344d3850cae8c2790898fc514099ff",
    "thinkingmachines/Inkling": "0aa1aa0c729d90176dcaa00c440c8faffca2957ffb2cc4b79456ee6d02bcf43b",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "872be49dbb638044ad01b60388f48d469ff2980e5f0dccdc22ec907db54d0788",
}
# The sha256 of templates that we have read, and know to take time and memory in step with their input. They run in
# this process, which is faster. Every other template runs in a worker that can be stopped.
REVIEWED = {
    *_PUBLISHED.values(),
    "82dc16c314f46cefe61b1bf553bc99ee8d48a0f7c057302a3e2762d2416f20d0",  # Kimi K2.5
    "3134ac101acd29d3ab41297707cc1a85699f5f0acb283fdeb0681e3750998403",  # MiMo-V2.5
    "84437b9746423f042920c15289ac84d4eba7a50a11ebc05e8b414c460f814873",  # Hy3
    "7de1c58e208eda46e9c7f86397df37ec49883aeece39fb961e0a6b24088dd3c4",  # Gemma 3
    "a55ee1b1660128b7098723e0abcd92caa0788061051c62d51cbe87d9cf1974d8",  # Qwen3
}


class JinjaFormat(ChatFormat):
    def __init__(self, templates: dict[str, str], special_tokens: dict[str, str]) -> None:
        self.templates = templates  # By name. `tool_use` is taken when there are tools, and otherwise `default`.
        self.special_tokens = special_tokens
        self._renderers = {
            name: partial(render_here if _sha256(source) in REVIEWED else render_isolated, source)
            for name, source in templates.items()
        }
        self.is_reviewed = all(renderer.func is render_here for renderer in self._renderers.values())
        self._habits = {name: Habits(partial(self._run, name, datetime.now())) for name in templates}

    def template_name(self, conversation: Conversation) -> str:
        name = "tool_use" if conversation.tools and "tool_use" in self.templates else "default"
        if name not in self.templates:
            raise FormatError(f"The model has no default chat template, only: {', '.join(self.templates)}")
        return name

    def differs_from_published(self, repo: str) -> bool:
        return repo in _PUBLISHED and _PUBLISHED[repo] not in map(_sha256, self.templates.values())

    def extra_variables(self, conversation: Conversation) -> Json:
        """What a model's own code gives its template beside the conversation."""
        return {}

    def render(self, conversation: Conversation, arguments: Json) -> Prompt:
        name = self.template_name(conversation)
        shaper = Shaper(self._habits[name], conversation.shown_images)
        variables = {
            "messages": shaper.messages(conversation.messages),
            "tools": [tool.definition for tool in conversation.tools] or None,
            "add_generation_prompt": conversation.opens_reply,
            **({"response_format": conversation.response_format} if conversation.response_format else {}),
            **self.extra_variables(conversation),
            **arguments,
        }
        text, last = self._run(name, conversation.sent_at, variables, conversation.is_traced), conversation.messages[-1]
        if conversation.wrapper:
            text = _wrapped(text, conversation.wrapper, len(conversation.shown_images))
        return Prompt(cut_at_prefill(text, last) if last.prefix else text, shaper.notes)

    def reads_references(self, conversation: Conversation) -> bool:
        return self._habits[self.template_name(conversation)].reads_references

    def shows_images(self, conversation: Conversation, role: str, placeholder: str) -> bool:
        return placeholder in self._habits[self.template_name(conversation)].with_image(role)

    def _run(self, name: str, now: datetime, variables: Json, traced: bool = False) -> str:
        given = {"documents": None, "strftime_now": now.strftime, **self.special_tokens, **variables}
        return self._renderers[name](given, traced)


def _wrapped(prompt: str, wrapper: Wrapper, images: int) -> str:
    if prompt.count(wrapper.placeholder) != images:
        raise FormatError(
            f"The model's processor needs one {wrapper.placeholder} for each image. Remove any typed in the text."
        )
    return prompt.replace(wrapper.placeholder, wrapper.text)


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
