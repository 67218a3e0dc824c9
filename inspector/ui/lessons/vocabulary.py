"""Search the vocabulary, and turn ids back into text."""

import streamlit as st

from inspector.core.errors import InputError
from inspector.core.json_values import check
from inspector.models.model import Model
from inspector.teaching import lookup
from inspector.ui.components import markup
from inspector.ui.lessons.short import edited

MAX_ROWS = 500


def show(model: Model, key: str, example: str) -> None:
    vocabulary = model.vocabulary
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown("**Text or id**")
        check(query := edited(key, example, "Text or id"), "The search")
        found = lookup.search(vocabulary, query)
        rows = [
            {
                "Id": id,
                "Text": lookup.written(vocabulary, id),
                "Bytes": vocabulary.spelling(id).hex(" "),
            }
            for id in found[:MAX_ROWS]
        ]
        with st.container(key="result-search"):
            shown = f" The first {MAX_ROWS} are shown." if len(found) > MAX_ROWS else ""
            markup.caption(f"{len(found):,} of {vocabulary.size:,} tokens match.{shown}")
            st.dataframe(rows, hide_index=True)
    with right:
        st.markdown("**Ids to text**")
        greeting = ", ".join(map(str, vocabulary.encode("Hello, world").tolist()))
        text = edited(f"{key}-ids", greeting, "Ids")
        with st.container(key="result-decoded"):
            try:
                ids = lookup.parse_ids(vocabulary, text)
            except InputError as error:
                return markup.error(error)
            st.code(lookup.decode(vocabulary, ids), None, wrap_lines=True)
            markup.pieces(lookup.written(vocabulary, id) for id in ids[:MAX_ROWS])
