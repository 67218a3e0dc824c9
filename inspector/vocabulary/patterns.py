"""A file of ranks does not say how text is split into words. These are its makers' patterns."""

_LEAD, _CLITIC = r"[^\r\n\p{L}\p{N}]?", "(?i:'s|'t|'re|'ve|'m|'ll|'d)"
_UPPER, _LOWER = r"\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}", r"\p{Ll}\p{Lm}\p{Lo}\p{M}"
_SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"
_NUMBER_OR_MARKS = r"\p{N}{1,3}| ?[^\s\p{L}\p{N}]+"


def _words(upper: str, lower: str) -> str:
    return f"{_LEAD}[{upper}]*[{lower}]+{_CLITIC}?|{_LEAD}[{upper}]+[{lower}]*{_CLITIC}?"


_BUT_HAN = r"&&[^\p{Han}]"
KIMI = rf"[\p{{Han}}]+|{_words(_UPPER + _BUT_HAN, _LOWER + _BUT_HAN)}|{_NUMBER_OR_MARKS}[\r\n]*|{_SPACES}"
O200K = rf"{_words(_UPPER, _LOWER)}|{_NUMBER_OR_MARKS}[\r\n/]*|{_SPACES}"
CL100K = rf"{_CLITIC}|{_LEAD}\p{{L}}+|{_NUMBER_OR_MARKS}[\r\n]*|{_SPACES}"
