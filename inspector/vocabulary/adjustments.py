"""What `AutoTokenizer`, and so vLLM, changes in a `tokenizer.json` because of the files beside it."""

from typing import Any, NamedTuple

from tokenizers import AddedToken, CompiledTokenizer, Tokenizer, piece_normalizers, pre_tokenizers

_FLAGS = ("single_word", "lstrip", "rstrip", "normalized", "special")
_END = "<|endoftext|>"
# The named tokens that a tokenizer class has unless its config says otherwise.
_DEFAULT_TOKENS = {
    "Llama": {"unk_token": "<unk>", "bos_token": "<s>", "eos_token": "</s>"},
    "GPT2": {"unk_token": _END, "bos_token": _END, "eos_token": _END},
    "Qwen2": {"unk_token": _END, "eos_token": _END, "pad_token": _END},
    "Gemma": {"unk_token": "<unk>", "bos_token": "<bos>", "eos_token": "<eos>", "pad_token": "<pad>"},
}
_AS_IN_THE_FILE = ("", "PreTrained", "TokenizersBackend")


def named_tokens(config: dict[str, Any]) -> dict[str, str]:
    """Those such as `bos_token`, which a template gets as variables."""
    named = _DEFAULT_TOKENS.get(_family(config), {}) | {key: config[key] for key in config if key.endswith("_token")}
    if isinstance(extra := config.get("extra_special_tokens"), dict):
        named |= extra
    return {key: text for key, token in named.items() if isinstance(text := _content(token), str)}


class Adjustments(NamedTuple):
    added: tuple[AddedToken, ...] = ()  # These replace the file's own.
    wanted: tuple[AddedToken, ...] = ()  # These are added only where the file lacks them.
    family: str = ""
    model_type: str | None = None
    is_legacy: bool = False
    adds_space: bool | None = None
    splits_special: bool = False

    def rebuild(self, tokenizer: Tokenizer, is_byte_level: bool) -> str | None:
        """Change the pipeline as the tokenizer's class does. Returns the setting where we cannot tell if it would."""
        if self.family == "Llama" and not is_byte_level:
            before = repr((tokenizer.normalizer, tokenizer.piece_normalizer, tokenizer.pre_tokenizer))
            prepend: Any = "always" if self.is_legacy else "first"
            spaces = piece_normalizers.Metaspace(prepend="never" if self.adds_space is False else prepend)
            if self.model_type not in (None, "llama"):  # Some other types of model take the class, and some do not.
                return "legacy" if before != repr((None, spaces, None)) else None
            tokenizer.normalizer, tokenizer.piece_normalizer, tokenizer.pre_tokenizer = None, spaces, None
        elif self.family == "GPT2":
            tokenizer.piece_normalizer = piece_normalizers.PrefixSpace() if self.adds_space else None
            return None if isinstance(tokenizer.pre_tokenizer, pre_tokenizers.Split) else "tokenizer_class"
        elif self.family not in (*_AS_IN_THE_FILE, "Llama") and self.adds_space is not None:
            spaces_in_file = tokenizer.piece_normalizer
            has_space = spaces_in_file is not None and getattr(spaces_in_file, "prepend", None) != "never"
            return "add_prefix_space" if has_space != self.adds_space else None
        return None

    def missing_from(self, compiled: CompiledTokenizer) -> list[AddedToken]:
        own = {token.content: token for token in compiled.added_tokens.values()}
        changed = [token for token in self.added if _matching(own.get(token.content)) != _matching(token)]
        listed = own.keys() | {token.content for token in changed}
        return changed + [token for token in self.wanted if token.content not in listed]


def adjustments_of(config: dict[str, Any]) -> Adjustments:
    by_id = sorted(config.get("added_tokens_decoder", {}).items(), key=lambda item: int(item[0]))
    added = [AddedToken(token["content"], **{key: token[key] for key in _FLAGS if key in token}) for _, token in by_id]
    named = [*named_tokens(config).values()]
    extra = config.get("extra_special_tokens") or config.get("additional_special_tokens")
    named += map(_content, extra if isinstance(extra, list) else ())
    older = config.get("older_added_tokens", {})
    wanted = dict.fromkeys([*sorted(older, key=older.get), *filter(None, named)])
    return Adjustments(
        tuple(added),
        tuple(AddedToken(text, special=text in named) for text in wanted),
        _family(config),
        config.get("model_type"),
        bool(config.get("legacy")),
        config.get("add_prefix_space"),
        bool(config.get("split_special_tokens")),
    )


def _matching(token: AddedToken | None) -> tuple[bool, ...] | None:
    """The flags that decide where a token is matched."""
    return token and (token.single_word, token.lstrip, token.rstrip, token.normalized)


def _family(config: dict[str, Any]) -> str:
    return str(config.get("tokenizer_class") or "").removesuffix("Fast").removesuffix("Tokenizer")


def _content(token: Any) -> Any:
    return token.get("content") if isinstance(token, dict) else token
