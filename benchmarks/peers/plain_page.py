"""The plain Streamlit way: offsets from `tokenizers` 0.x, and a span for each token. With ?empty, an empty page."""

import os
from html import escape

import streamlit as st
from tokenizers import Tokenizer

COLOURS = ["#cfe0fd", "#fde8c4", "#c9edd8", "#fad3e7", "#c6edf1", "#ead6fd"]


@st.cache_resource
def tokenizer():
    return Tokenizer.from_file(os.path.join(os.environ["MODEL_FOLDER"], "tokenizer.json"))


if "empty" in st.query_params:
    st.session_state.clicks = st.session_state.get("clicks", 0) + st.button("Go")
    st.html(f'<p data-total="{st.session_state.clicks}">.</p>')
elif tokenizer() and (file := st.file_uploader("Text")):
    text = file.getvalue().decode()
    offsets = tokenizer().encode(text, add_special_tokens=False).offsets
    spans = (
        f'<span style="background:{COLOURS[index % 6]}">{escape(text[start:end])}</span>'
        for index, (start, end) in enumerate(offsets)
    )
    st.html(f'<div data-total="{len(offsets)}" style="white-space:pre-wrap">{"".join(spans)}</div>')
