"""Untrusted templates."""

import pytest
from jinja2.sandbox import ImmutableSandboxedEnvironment

from inspector import count
from inspector.core.errors import FormatError, InputError
from inspector.formats.jinja import isolation
from inspector.formats.jinja.render import render_here
from tests.samples import user
from tests.support import through

RUNAWAYS = {
    "loops": "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
    "recurses": "{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}",
    "doubles": "{% set n = namespace(s='x') %}{% for _ in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}",
    "repeats": "{{ 'x' * 3_000_000_000 }}",
    "writes": "{% for _ in range(99999) %}{{ 'x' * 100 }}{% endfor %}",
    "computes": "{{ 9 ** (9 ** 9) }}",
}


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_is_stopped_and_the_process_goes_on(name, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(InputError, match="stopped"):
        patch.setattr(isolation, "SECONDS", 0.5 if name in ("loops", "computes") else 4)  # Only time stops those.
        through(RUNAWAYS[name], [user("Hi")])
    assert count([user("Hi")], "Tiny") == 10


@pytest.mark.parametrize(
    "template",
    [
        "{{ messages.__class__.__mro__ }}",
        "{{ messages[0].__class__.__base__ }}",
        "{{ namespace().__class__.__base__ }}",
        "{{ strftime_now.__self__.year }}",
        "{{ messages.append(1) }}",
        "{{ messages[0].update(a=1) }}",
        "{% include 'tokenizer.json' %}",
    ],
)
def test_a_template_can_neither_reach_python_nor_change_its_input(template):
    with pytest.raises(FormatError):
        through(template, [user("Hi")])


def test_a_syntax_error_names_its_line():
    with pytest.raises(FormatError, match="line 2"):
        through("ok\n{% if %}", [user("Hi")])


def test_the_environment_is_that_of_transformers():
    template = """  {% for n in range(9) %}
    {% if n == 1 %}{% break %}{% endif %}
    {% generation %}{{ bos_token }}{{ {'é': '<'} | tojson }}{{ strftime_now('%%') }}{{ tools }}{% endgeneration %}
  {% endfor %}"""
    assert through(template, [user("Hi")]).prompt == '<s>{"é": "<"}%None'


def test_our_quicker_code_reads_what_jinjas_own_does():
    names = ("get", "items", "strip", "split", "index", "first", "role", "keys", "pop")
    reads = "".join(f"{{{{ value.{name} is {test} }}}}" for name in names for test in ("defined", "string", "none"))
    source = "{% for each in values %}{% for value in (each, loop, namespace(first='a')) %}" + reads
    source += "{% endfor %}{% endfor %}"
    values = [{}, dict.fromkeys(names, "text"), dict.fromkeys(names), "text", ["item"], 7, None]
    plain = ImmutableSandboxedEnvironment().from_string(source).render(values=values)
    assert [render_here(source, {"values": values}, traced) for traced in (False, True)] == [plain, plain]
