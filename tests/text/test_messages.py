"""The layers below `text/` hold no words, and the catalogue has just the words that they need."""

import ast
import re
from collections import Counter
from functools import cache
from pathlib import Path
from string import Formatter

import pytest

import threshold_tuner as tt
from threshold_tuner.cli.commands import command_line
from threshold_tuner.model import Remedy
from threshold_tuner.text.catalogue import TEMPLATES
from threshold_tuner.text.messages import CONSTANTS, remedy_text, words

ROOT = Path(__file__).parents[2]
EVERYWHERE = ("metrics", "threshold_tuner", "pages")
BELOW_TEXT = ("metrics", "threshold_tuner/model", "threshold_tuner/reading", "threshold_tuner/jobs")
MECHANISM = "metrics/messages.py"  # passes on the kind that it is given
DEFINITIONS = "metrics/counting/definitions.py"  # a metric's title, meaning and formula
FLAG = re.compile(r"(?<![\w-])--[a-z]")
# Words that end as a sentence does, or five in a row. {} stands for an f-string's field.
SENTENCE = re.compile(r"\S (\w+|\{\})\)?[.?!]( |$)|([A-Za-z']+,? (\{\},? )*){4}[A-Za-z]")


@cache
def nodes_in(*folders):
    paths = sorted(path for folder in folders for path in (ROOT / folder).rglob("*.py"))
    assert paths
    return [
        (path.relative_to(ROOT).as_posix(), node)
        for path in paths
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    ]


def is_call(node, *names):
    return isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in names


def messages_in(*folders):
    """Each call that makes a message. An error's subclass does so through `super()`."""
    return [
        (file, node)
        for file, node in nodes_in(*folders)
        if file != MECHANISM
        and (
            is_call(node, "Message", "InputError")
            or (is_call(node, "__init__") and kind_of(node) is not None)
        )
    ]


def kind_of(call):
    return call.args[0].value if call.args and isinstance(call.args[0], ast.Constant) else None


def fits_its_template(call):
    if kind_of(call) not in TEMPLATES or call.args[1:]:
        return False
    fields = {field for _, field, _, _ in Formatter().parse(TEMPLATES[kind_of(call)]) if field}
    given = {keyword.arg for keyword in call.keywords}
    if None in given:  # ** may bring the rest
        return given - {None} <= fields
    return fields - set(CONSTANTS) <= given <= fields


def test_each_message_has_a_known_kind_and_the_values_that_its_template_needs():
    calls = messages_in(*BELOW_TEXT)
    assert [f"{file}:{call.lineno}" for file, call in calls if not fits_its_template(call)] == []


def not_prose_in(node):
    """The parts of a node that nobody reads as a sentence of ours."""
    if is_call(node, "split") and isinstance(node.func, ast.Attribute):  # a list of words
        return [node.func.value]
    if is_call(node, "vocabulary", "compile", "AttributeError"):
        return node.args
    return node.args[:1] if is_call(node, "Message", "InputError") else []


def literals():
    """Each string below `text/`, but for docstrings, and whether it could be prose."""
    nodes = nodes_in(*BELOW_TEXT)
    skipped = {node.value for _, node in nodes if isinstance(node, ast.Expr)}
    skipped |= {p for _, node in nodes if isinstance(node, ast.JoinedStr) for p in node.values}
    not_prose = {part for _, node in nodes for part in not_prose_in(node)}
    for file, node in nodes:
        if isinstance(node, ast.Constant | ast.JoinedStr) and node not in skipped:
            parts = getattr(node, "values", [node])
            text = "".join(str(p.value) if isinstance(p, ast.Constant) else "{}" for p in parts)
            yield f"{file}:{node.lineno}", text, file != DEFINITIONS and node not in not_prose


def test_no_sentence_is_written_below_text():
    found = [(at, text) for at, text, is_prose in literals() if is_prose and SENTENCE.search(text)]
    assert found == []


def test_no_flag_is_named_below_text_or_in_a_template():
    assert [(at, text) for at, text, _ in literals() if FLAG.search(text)] == []
    assert [kind for kind, text in TEMPLATES.items() if FLAG.search(text)] == []


def test_every_template_is_used():
    assert set(TEMPLATES) - {kind_of(call) for _, call in messages_in(*EVERYWHERE)} == set()


def test_each_kind_is_defined_once_in_a_registered_file():
    nodes = nodes_in("threshold_tuner/text/catalogue")
    kinds = Counter(k.value for _, node in nodes if isinstance(node, ast.Dict) for k in node.keys)
    assert dict(kinds) == dict.fromkeys(TEMPLATES, 1)


def remedies():
    """Those written out in the source, and the one that answers each question."""
    found = set()
    for _, node in nodes_in(*EVERYWHERE):
        if is_call(node, "Remedy", "Ambiguous"):
            given = node.args if is_call(node, "Remedy") else node.args[1:2]
            if isinstance(given[0], ast.Constant):
                found.add(Remedy(*(getattr(each, "value", ...) for each in given)))
    return sorted(found, key=repr)


@pytest.mark.parametrize("remedy", remedies(), ids=lambda remedy: remedy_text(remedy, "python"))
def test_a_remedy_is_a_real_option_and_a_flag_only_on_the_command_line(remedy):
    options = [option for each in command_line.commands.values() for option in each.params]
    flags = {flag for option in options for flag in (*option.opts, *option.secondary_opts)}
    commands = {f"`threshold-tuner {name}`" for name in command_line.commands}
    assert (said := remedy_text(remedy, "command")) in commands or said.split()[0] in flags
    assert "--" not in remedy_text(remedy, "page") + remedy_text(remedy, "python")


def test_a_remedy_inside_another_message_is_in_the_same_voice(write):
    content = b"label,score\n" + b"yes,0.9\nno,0.1\n" * 20 + b"\xe4\xe0,0.5\n"
    with pytest.raises(tt.InputError, match=r"Line 42 .* with encoding=,") as caught:
        tt.read(write(content), encoding="utf-8")
    assert "with --encoding," in words(caught.value.message)
    assert "with “Encoding”," in words(caught.value.message, "page")
