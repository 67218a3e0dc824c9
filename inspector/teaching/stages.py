"""The stages before merging, run by the model's own components."""

from itertools import count

from tokenizers import AddedToken, Tokenizer, models

from inspector.vocabulary.normalising import normalise
from inspector.vocabulary.vocabulary import Vocabulary

_INSIDE = "\uffff\ufffe"  # Marks a character that is not the first of its word.


def words(vocabulary: Vocabulary, text: str) -> list[str]:
    """The normalised pieces that no token crosses.

    `tokenizers` 1.x splits only inside an encode, so we encode with a WordPiece model of single characters.
    """
    engine = vocabulary.engine
    characters = {*text, *normalise(engine, text), " ", "▁", "[UNK]"}
    tokens = [prefix + character for character in characters for prefix in ("", _INSIDE)]
    model = models.WordPiece(
        dict(zip(tokens, count())), continuing_subword_prefix=_INSIDE, max_input_chars_per_word=20 * len(text) + 1
    )
    splitter = Tokenizer(model)
    splitter.normalizer = engine.normalizer
    splitter.piece_normalizer = engine.piece_normalizer
    splitter.pre_tokenizer = engine.pre_tokenizer
    if typed := {id: token for id, token in vocabulary.added.items() if token in text}:
        own = engine.compiled.added_tokens  # Made anew each time, and there can be thousands.
        splitter.add_tokens([own.get(id) or AddedToken(token, special=True) for id, token in typed.items()])
    found: list[str] = []
    for token in splitter.compile().tokenize(text, add_special_tokens=False):
        if token.startswith(_INSIDE):
            found[-1] += token.removeprefix(_INSIDE)
        else:
            found.append(token)
    return found
