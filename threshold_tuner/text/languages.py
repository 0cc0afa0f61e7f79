"""English, and the languages of the gettext catalogues in `locales/`."""

import gettext
import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, partial
from pathlib import Path
from string import Formatter

lazy from babel import Locale, numbers
lazy from babel.messages import mofile, pofile

from threshold_tuner.model import Plan, Rule

from . import figures
from .filling import Aside, Format, Forms, Number, Piece, Sentence, sign_of, value_of

LANGUAGES = {"en": "English", "ru": "Русский", "tg": "Тоҷикӣ"}
LOCALES = Path(__file__).with_name("locales")
# A count of each of Unicode's plural categories, for which gettext is asked.
_SAMPLES = {"one": 1, "few": 2, "many": 5, "other": 2}
_FORMATS: dict[Format, Callable[[float], str]] = {
    "count": figures.count,
    "rough": figures.rough,
    "share": figures.share,
    "money": figures.money,
    "percent": figures.percent,
    "ratio": partial(figures.metric_text, "f1"),
    "about": figures.about,
    "threshold": figures.threshold_text,
}
Part = str | Number | Sentence


def _joined(template: str, parts: Mapping[str, Part]) -> Sentence:
    found: list[Piece] = []
    for text, name, _, _ in Formatter().parse(template):
        part = () if name is None else parts[name]
        found += [text, *(part if isinstance(part, tuple) else [part])]
    return tuple(filter(None, found))


@dataclass(frozen=True)
class Language:
    """Babel extracts the first argument of `say` and `word`, and the first two of `count`."""

    code: str
    catalogue: gettext.NullTranslations
    category: Callable[[Decimal], str]
    marks: str = ",."  # of thousands and of decimals
    # Of the rule that is spoken of.
    is_flipped: bool = False
    is_grey_zone: bool = False

    def about(self, is_flipped: bool, is_grey_zone: bool = False) -> Language:
        return replace(self, is_flipped=is_flipped, is_grey_zone=is_grey_zone)

    def threshold(self, value: float) -> str:
        """On the scale of the score's own column."""
        return self.number(value, "threshold")

    def test(self, score: str, threshold: float) -> str:
        return f"{score} {'≤' if self.is_flipped else '≥'} {self.threshold(threshold)}"

    def ascending(self, *thresholds: float | None) -> list[str]:
        given = (each for each in thresholds if each is not None)
        return list(map(self.threshold, sorted(given, reverse=self.is_flipped)))

    def say(self, template: str, /, **parts: Part) -> Sentence:
        return _joined(self.catalogue.gettext(template), parts)

    def word(self, template: str, /, **parts: Part) -> str:
        """For words that have all their numbers already."""
        return self.filled(self.say(template, **parts), {})

    def count(self, one: str, several: str, terms: str | float, /, **parts: Part) -> Sentence:
        """{n} stands for the count: that of some terms, or a given one."""
        n = Number(terms) if isinstance(terms, str) else self.number(terms)
        forms = {
            category: _joined(self.catalogue.ngettext(one, several, sample), parts | {"n": n})
            for category, sample in _SAMPLES.items()
        }
        if not isinstance(terms, str):
            return forms[self._category(terms)]
        forms = {c: form for c, form in forms.items() if c == "other" or form != forms["other"]}
        return (Forms(terms, "plural", forms),)

    def number(self, value: float, format: Format = "count") -> str:
        value = -value if self.is_flipped and format == "threshold" else value
        return self.with_marks(_FORMATS[format](value + 0.0))

    def with_marks(self, number: str) -> str:
        return number.translate(str.maketrans(",.", self.marks))

    def _category(self, value: float) -> str:
        return self.category(Decimal(figures.count(value).replace(",", "")))

    def filled(self, sentence: Sentence, values: Mapping[str, float]) -> str:
        def written(part: Piece) -> str:
            if isinstance(part, str):
                return part
            if isinstance(part, Aside):
                return self.filled(part.aside, values)
            value = value_of(part.terms, values)
            if isinstance(part, Number):
                return self.number(value, part.format)
            form = sign_of(value) if part.by == "sign" else self._category(value)
            return self.filled(part.forms.get(form, part.forms.get("other", ())), values)

        return "".join(map(written, sentence))


ENGLISH = Language("en", gettext.NullTranslations(), lambda n: "one" if n == 1 else "other")


@cache
def language(code: str) -> Language:
    """English for any that there is no catalogue for."""
    if code == "en" or code not in LANGUAGES:
        return ENGLISH
    with (LOCALES / f"{code}.po").open("rb") as file:
        mofile.write_mo(compiled := io.BytesIO(), pofile.read_po(file, code))
    compiled.seek(0)
    marks = numbers.get_group_symbol(code) + numbers.get_decimal_symbol(code)
    return Language(code, gettext.GNUTranslations(compiled), Locale(code).plural_form, marks)


def words_for(rule: Rule | None, plan: Plan, code: str = "en") -> Language:
    return language(code).about(bool(rule and rule.is_flipped), plan.is_grey_zone)
