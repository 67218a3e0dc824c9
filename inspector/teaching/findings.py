"""What each lesson finds on one model. A claim is worked out here, or it is not made."""

from collections.abc import Callable, Sequence

from inspector.core.display import several, shortened, some
from inspector.core.images import CountedImage, Image
from inspector.formats.image_rules import rule_named
from inspector.inspection.result import Inspection
from inspector.models.model import Model
from inspector.teaching.lookup import written

Lines = Sequence[Inspection]


def is_lossy(result: Inspection) -> bool:
    """Whether some text became the unknown token, or got none. Its count then says nothing of its cost."""
    return any(note.kind == "dropped" for note in result.notes)


def letters(model: Model, lines: Lines) -> str:
    word = _pieces(model, "strawberry")
    spaced = _pieces(model, " ".join("strawberry"))
    whole = f"This model is given the ten letters of “strawberry” as {several(len(word), 'token')}: {' '.join(word)}."
    each = "one for each letter" if len(spaced) == 10 else "since it does not join every space to its letter"
    return f"{whole} Spaced out, they are {several(len(spaced), 'token')}, {each}."


def numbers(model: Model, lines: Lines) -> str:
    pieces = _pieces(model, "1234567")
    digits = [own for piece in pieces if (own := piece.strip("·#"))]
    habits = {
        ("1", "2", "3", "4", "5", "6", "7"): "one digit at a time",
        ("123", "456", "7"): "in threes, from the left",
    }
    habit = habits.get(tuple(digits), "wherever its vocabulary happens to have a token")
    return f"This model cuts 1234567 {habit}: {' '.join(pieces)}."


def spaces(model: Model, lines: Lines) -> str:
    bare, leading, trailing = (_pieces(model, text) for text in ("hello", " hello", "hello "))
    if bare == leading:
        reason = (
            "adds a space before every text" if bare[0].startswith("·") else "drops spaces before it looks words up"
        )
        before = f"This model {reason}, so “hello” has the same ids with and without one."
    else:
        before = (
            f"On this model, “hello” is {' '.join(bare)} with no space before it, and {' '.join(leading)} with one."
        )
    if trailing == bare:
        return f"{before} A trailing space is dropped."
    return f"{before} A trailing space is a token of its own." if trailing[-1] == "·" else before


def languages(model: Model, lines: Lines) -> str:
    whole = sorted((line for line in lines if line.total and not is_lossy(line)), key=lambda line: line.total)
    sentences = []
    if len(whole) > 1:
        fewest, most = whole[0], whole[-1]
        sentences.append(
            f"On this model, {_quoted(fewest)} is the cheapest, at {several(fewest.total, 'token')}. "
            f"{_quoted(most)} takes {most.total / fewest.total:.1f} times as many."
        )
    if lossy := [_quoted(line) for line in lines if is_lossy(line)]:
        sentences.append(f"The vocabulary cannot spell {some(lossy, 2)}, so those counts are left out.")
    return " ".join(sentences)


def emoji(model: Model, lines: Lines) -> str:
    engine = model.vocabulary.engine
    if engine.byte_level:
        return "This vocabulary is built on bytes, so it can spell any emoji, in as many tokens as that takes."
    if engine.byte_fallback:
        return "This vocabulary is built on characters, and spells one that it lacks byte by byte."
    return "This vocabulary has no tokens for bytes. An emoji that it lacks becomes the unknown token, and is lost."


BY_LESSON: dict[str, Callable[[Model, Lines], str]] = {
    lesson.__name__: lesson for lesson in (letters, numbers, spaces, languages, emoji)
}


def tools(results: Lines) -> str:
    """`results` are of a greeting with no tools, then one, then two."""
    if len(results) < 2:
        return ""
    added = results[1].total - results[0].total
    own = sum(segment.tokens for segment in results[1].segments if segment.kind == "tool_definition")
    if not own:
        return "This model's template leaves tools out, so they cost nothing, and it never learns of them."
    rest = f", and {added - own:,} are the template's instructions" if added > own else ""
    return f"On this model the first tool adds {several(added, 'token')}: {min(own, added):,} are its own{rest}."


def image(counted: CountedImage) -> str:
    if not (counted.counted and counted.width and counted.height):
        return ""
    doubled = rule_named(counted.rule)(Image(counted.path, 2 * counted.width, 2 * counted.height))
    return (
        f"Under this rule, twice the width and height is {doubled.tokens:,} tokens: "
        f"{doubled.tokens / counted.tokens:.2f} times as many."
    )


def control(model: Model, result: Inspection) -> str:
    own = [segment for segment in result.segments if segment.kind in ("user", "text")]
    ids = [id for segment in own for id in result.ids[segment.first_token :][: segment.tokens]]
    if forged := [written(model.vocabulary, id) for id in dict.fromkeys(ids) if model.vocabulary.is_control[id]]:
        return f"On this model, your text became the real control token {some(forged)}."
    if any(note.kind == "control" for note in result.notes):
        return "This model encodes what you type as plain text, so it cannot forge a control token."
    return "Your text made no control token on this model."


def end_of_turn(model: Model, dialogue: Inspection | None) -> str:
    """The first control token after a user's text in a `dialogue`. A model with no turns has one that ends a text."""
    vocabulary = model.vocabulary
    if dialogue:
        asked = next((segment for segment in dialogue.segments if segment.kind == "user"), None)
        after = dialogue.ids[asked.first_token + asked.tokens :] if asked else []
        if (id := next((id for id in after if vocabulary.is_control[id]), None)) is not None:
            return vocabulary.added[id]
    controls = [text for id, text in vocabulary.added.items() if vocabulary.is_control[id]]
    return next((text for text in ("<|endoftext|>", "[SEP]", "</s>", *controls) if text in controls), "")


def _pieces(model: Model, text: str) -> list[str]:
    return [written(model.vocabulary, id) for id in model.vocabulary.encode(text).tolist()]


def _quoted(line: Inspection) -> str:
    return f"“\u2068{shortened(line.prompt, 14)}\u2069”"  # Isolated, since it may run from right to left.
