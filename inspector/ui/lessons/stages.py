"""From text to tokens, stage by stage."""

import streamlit as st

from inspector.core.errors import InputError
from inspector.models.model import Model
from inspector.teaching.lookup import readable
from inspector.teaching.merges import merge_steps, unigram_scores
from inspector.teaching.stages import words
from inspector.ui.components import markup, widgets
from inspector.ui.components.payload import Look
from inspector.ui.lessons.short import edited, inspected
from inspector.vocabulary.normalising import normalise
from inspector.vocabulary.vocabulary import Vocabulary

MAX_CHARACTERS = 500
_EXPLANATIONS = {
    "WordPiece": "**4. Pieces.** WordPiece has no merges. It takes the longest token that starts the word, then the "
    "longest that continues it, marked ##, and so on. If any part has no token, the whole word is unknown.",
    "Unigram": "**4. Pieces.** Unigram has no merges. Every token has a score, its log probability, and of all the "
    "ways to cut the word it takes the one whose scores add up highest.",
}


def show(model: Model, key: str, example: str) -> None:
    text, vocabulary = edited(key, example, "Any short text"), model.vocabulary
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"This lesson takes up to {MAX_CHARACTERS} characters. The Inspect page takes any amount.")
    result = inspected("stages", text, model)
    if not (pieces := words(vocabulary, text)):
        return
    with st.container(key="result-stages"):
        normal = normalise(vocabulary.engine, text)
        st.markdown(f"**1. Normalise.** This model {'leaves this text as it is' if normal == text else 'rewrites it'}.")
        markup.pieces([normal])
        st.markdown("**2. Split** into words. No token crosses a split.")
        markup.pieces(pieces)
        distinct = [*dict.fromkeys(pieces)]
        longest = distinct.index(max(distinct, key=len))
        word = st.selectbox(
            "Follow one word", distinct, longest, lambda word: repr(word)[1:-1].replace(" ", "·"), width=320
        )
        unit = "starts from these bytes" if vocabulary.engine.byte_level else "works on the characters that they spell"
        st.markdown(f"**3. Bytes**, in UTF-8. This model {unit}.")
        markup.pieces(f"{byte:02x}" for byte in word.encode())
        with st.container():
            (_merges if vocabulary.engine.algorithm == "BPE" else _pieces)(vocabulary, word)
        st.markdown(f"**5. Ids.** The whole text is {result.total:,} tokens.")
        widgets.token_view(result, key, Look("14rem", "line", ids=True))
        markup.notes(result.notes)


def _merges(vocabulary: Vocabulary, word: str) -> None:
    st.markdown("**4. Merges.** Of the neighbouring pairs, the one with the lowest rank joins, until none can.")
    with st.spinner("Reading the merges…"):
        steps = merge_steps(vocabulary, word)
    last = len(steps) - 1
    number = st.slider("Step", 0, last, last, key=f"step-{abs(hash((word, last)))}", width=520) if last else 0
    step = steps[number]
    markup.pieces((readable(vocabulary, id) for id in step.ids), new=step.merged)
    if step.merged is None:
        markup.caption("The start." if last else "There is nothing to merge.")
    elif step.rank is None:
        markup.caption("The whole word is in the vocabulary, and this model takes it in place of the merges.")
    else:
        pair = steps[number - 1].ids[step.merged : step.merged + 2]
        left, right, made = (repr(readable(vocabulary, id)) for id in (*pair, step.ids[step.merged]))
        markup.caption(f"Merge {number} of {last}: {left} + {right} → {made}, rank {step.rank:,}.")


def _pieces(vocabulary: Vocabulary, word: str) -> None:
    algorithm = vocabulary.engine.algorithm
    st.markdown(_EXPLANATIONS.get(algorithm, "**4. Look-up.** This model looks each word up whole."))
    ids = vocabulary.encode(word.replace("▁", " ")).tolist()
    markup.pieces(vocabulary.token(id) or "" for id in ids)
    if vocabulary.engine.unknown in ids:
        markup.caption(
            "The vocabulary lacks part of this word. The unknown token stands in, with no score, and the text is lost."
        )
    elif algorithm == "Unigram":
        scores = [
            score for id in ids if id not in vocabulary.added for score in unigram_scores(vocabulary)[id : id + 1]
        ]
        if scores:
            markup.caption(f"Scores: {', '.join(f'{score:.2f}' for score in scores)}. Their sum is {sum(scores):.2f}.")
