import re
from string import Formatter

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

from threshold_tuner.text.catalogue import TEMPLATES
from threshold_tuner.text.languages import LANGUAGES, LOCALES, language

# A count, up to three words, and then a plural noun or verb.
UNAGREED = re.compile(
    r"\{\w+:,(\.0f)?\} (\w+ ){0,2}(rows|labels|values|reviews|positives|are|have)\b"
    r"|\{\w+:(rows|lines|labels)\} (\S+ ){0,4}(are|have|were)\b"
)


def forms(message):
    return (message,) if isinstance(message, str) else tuple(message)


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.filterwarnings("ignore:.*Skipping f-string")
@pytest.mark.parametrize("code", [code for code in LANGUAGES if code != "en"])
def test_a_catalogue_has_just_the_messages_in_use_with_their_fields(code):
    keywords = {"say": None, "word": None, "count": (1, 2)}
    used = {forms(found[2])[:2] for found in extract_from_dir(LOCALES.parent, keywords=keywords)}
    with (LOCALES / f"{code}.po").open("rb") as file:
        catalogue = read_po(file, code)
    messages = [message for message in catalogue if message.id]
    assert {forms(message.id) for message in messages} == used
    for message in messages:
        assert len(forms(message.string)) == (catalogue.num_plurals if message.pluralizable else 1)
        assert all(
            text and fields(text) == fields(forms(message.id)[0]) for text in forms(message.string)
        )


@pytest.mark.parametrize(
    ("code", "number", "said"),
    [
        ("en", 1, "1 row"),
        ("en", 1.02, "1 row"),
        ("en", 1.5, "1.5 rows"),
        ("en", 0, "0 rows"),
        ("ru", 21, "21 строка"),
        ("ru", 11, "11 строк"),
        ("ru", 1022, "1\xa0022 строки"),
        ("ru", 112, "112 строк"),
        ("ru", 5.5, "5,5 строки"),
        ("tg", 1, "1 сатр"),
        ("tg", 25, "25 сатр"),
    ],
)
def test_a_noun_agrees_with_the_number_as_it_is_shown(code, number, said):
    words = language(code)
    assert words.filled(words.count("{n} row", "{n} rows", number), {}) == said
    assert (
        words.filled(words.count("{n} row", "{n} rows", "a -b"), {"a": number + 4, "b": 4}) == said
    )


def test_no_message_puts_a_fixed_plural_after_a_count():
    never_one = {"too many groups", "too many classes", "too many rows for Excel", "recall takes"}
    assert {kind for kind, text in TEMPLATES.items() if UNAGREED.search(text)} == never_one
