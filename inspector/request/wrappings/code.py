"""A request in Python or JavaScript: a literal, an assignment, or a call whose arguments are literals."""

import re

from inspector.core.errors import TooLargeError
from inspector.core.limits import MAX_CODE_ITEMS, MAX_CODE_TOKENS
from inspector.request.logs import ENVELOPE_KEYS, log_error
from inspector.request.signs import SNIFFED, may_hold_request
from inspector.request.wrappings.envelopes import known, request_in
from inspector.request.wrappings.found import Expression, Found, Unknown, UnreadableError

MAX_OTHER_LINES = 25  # With more code than this around it, a request is only part of a source file.
_DEFINITION = re.compile(r"^\s*+(?:export |async |default )*+(?:def|class|function) ", re.MULTILINE)
_STATEMENT = re.compile(
    r"^[ \t]*+(?:[\w.]++\(|(?:const|let|var|await|import|from|with|def|async) |\w++[^\n=]{0,80}=)", re.MULTILINE
)
_ONLY_PYTHON = re.compile(r"""\\(?:U[0-9a-fA-F]{8}|N\{)|\'\'\'|\"\"\"|[:=,\[]\s*+(?:True|False|None)\b""")
_ONLY_JAVASCRIPT = re.compile(r"^\s*+(?://|/\*|(?:const|let|var) )|[{(]\s*+(?:\w++\s*+:|/[/*])", re.MULTILINE)
_SENDS = re.compile(
    r"(?i)(?:create|parse|stream|count_?tokens|completion|generate\w*|converse\w*|chat|post|fetch|request|invoke\w*|stream\w*)$"
)
_STRING = re.compile(r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?""")
_LONG_STRING = r"""(?s:\"{3}.*?(?:\"{3}|\Z)|\'{3}.*?(?:\'{3}|\Z))|`[^`]*+`?"""
_TOO_MANY_TOKENS = re.compile(rf"(?:\s*+(?>{_LONG_STRING}|{_STRING.pattern}|\w++|\S)){{{MAX_CODE_TOKENS + 1}}}+")
_BODY_VARIABLES = ("messages", "tools", "system", "model")


def unwrap(source: str) -> Found | None:
    """The request in a short program."""
    head = source[:SNIFFED]
    if not may_hold_request(head) or not _STATEMENT.search(head, 0, 2000) or len(_DEFINITION.findall(head)) > 3:
        return None
    try:
        language, expressions = _parsed(source, is_one_value=False)
        if (chosen := _request_among(expressions)) is None:
            return None
    except (UnreadableError, RecursionError):
        return None
    expression, found = chosen
    literal = {
        line for each in (expression, *expressions) if each is expression or _is_literal(each) for line in each.lines
    }
    lines = enumerate(source.split("\n"), 1)
    if sum(bool(line.strip()) for number, line in lines if number not in literal) > MAX_OTHER_LINES:
        return None
    kind = "call" if expression.callee else "assignment"
    return found._replace(value=known(found.value)).within(f"a {language} {kind}", expression.url)


def literal(source: str) -> Found:
    """The value of a literal that is not strict JSON."""
    try:
        language, expressions = _parsed(source, is_one_value=True)
    except RecursionError:
        raise UnreadableError(1, 1, "it is nested too deeply") from None
    values = [each.value for each in expressions if not each.callee]
    if len(values) != 1:
        raise log_error("a row of literals")
    return Found(values[0], (f"a {language} literal",))


def _parsed(source: str, is_one_value: bool) -> tuple[str, list[Expression]]:
    from inspector.request.wrappings import javascript, python  # Their parsers are slow to import.

    if source.count(",") + source.count("\n") > MAX_CODE_ITEMS or _TOO_MANY_TOKENS.match(source):
        raise TooLargeError(
            f"Code can hold {MAX_CODE_ITEMS:,} commas and lines, and {MAX_CODE_TOKENS:,} strings, words and signs. "
            "Give a larger request as JSON, or read it as text."
        )
    readers = {
        "Python": lambda: python.expressions(source),
        "JavaScript": lambda: javascript.expressions(source, is_one_value),
    }
    failures = []
    for language in sorted(readers, reverse=_looks_like_python(source, is_one_value)):
        try:
            return language, readers[language]()
        except UnreadableError as failure:
            failures.append(failure)
    raise failures[0]


def _looks_like_python(source: str, is_one_value: bool) -> bool:
    """Much is valid in both languages, which then differ in a few escapes, such as \\/ and \\U."""
    outline = _STRING.sub(lambda string: string[0][0] * 2, source[:SNIFFED])
    if _ONLY_JAVASCRIPT.search(outline):
        return False
    return not is_one_value or "'" in outline or bool(_ONLY_PYTHON.search(source))


def _request_among(expressions: list[Expression]) -> tuple[Expression, Found] | None:
    """What is sent, or else what is assigned."""
    sent = [(each, found) for each in expressions if each.callee and (found := _sent(each))]
    if len(sent) > 1:
        raise log_error("code with several calls")
    if sent:
        return sent[0]
    assigned = [(each, found) for each in expressions if not each.callee and (found := request_in(each.value))]
    if not assigned:
        return None
    for each, _ in assigned:
        if each.is_changed:
            return each, Found(Unknown(each.variable or "", each.lines[0]))
    if bodies := [(each, found) for each, found in assigned if isinstance(found.value, dict)]:
        assigned = bodies
    elif len(assigned) > 1 or (assigned[0][0].variable or "").lower() == "messages":
        fields = {
            name: each.value for each in expressions if (name := (each.variable or "").lower()) in _BODY_VARIABLES
        }
        if all(any(found.value is value for value in fields.values()) for _, found in assigned):
            return assigned[0][0], Found(fields if len(fields) > 1 else assigned[0][1].value)
    if len(assigned) > 1:
        raise log_error("code with several of them")
    return assigned[0]


def _sent(call: Expression) -> Found | None:
    """The body of a call that sends one. Its turns may be unknown, which is an error later."""
    arguments = call.value
    if not _SENDS.search(call.callee or ""):
        return None
    if found := request_in(arguments):
        return found
    if isinstance(arguments.get("messages"), Unknown):
        return Found(arguments)
    bodies = [arguments.get(key) for key in ENVELOPE_KEYS]
    return next((Found(body) for body in bodies if isinstance(body, Unknown) and body.source.isidentifier()), None)


def _is_literal(expression: Expression) -> bool:
    return not expression.callee and isinstance(expression.value, dict | list | str)
