"""What a column's name says about the units that its values stand for."""

import re
from typing import NamedTuple

from .names import vocabulary, words

# By how surely rows belong to one, and so which wins.
_NOUNS_BY_RANK = (
    "patient subject participant animal mouse volunteer".split(),
    "customer client person individual cardholder household family member account student speaker "
    "author driver employee applicant borrower player donor respondent visitor buyer "
    "sender".split(),
    ["user"],
    "card image photo slide scan video recording clip document article conversation session thread "
    "query lesion eye specimen encounter admission stay visit case study series exam order loan "
    "policy claim ticket call trip device machine vehicle sensor wafer well company product item "
    "molecule compound protein cluster unit".split(),
)
_OTHER_WORDS = {
    "patient": "pat pt mrn nhs patientunitstayid paciente пациент пациента бемор".split(),
    "subject": "subj usubjid eid".split(),
    "customer": "cust cliente kunde клиент клиента".split(),
    "account": ["acct"],
    "user": "email пользователь пользователя".split(),
    "card": ["cc"],
    "image": ["img"],
    "document": ["doc"],
}
_RANKS = {noun: rank for rank, nouns in enumerate(_NOUNS_BY_RANK) for noun in nouns}
_NOUNS = {noun: noun for noun in _RANKS}
_NOUNS |= {word: noun for noun, others in _OTHER_WORDS.items() for word in others}
_ID = vocabulary("id uuid guid uid pid sid rid ид")
_MARKS = vocabulary(
    f"{_ID.pattern} key no nr nbr num number code hash token ref name path file filename "
    "identifier idx номер код"
)
_JOINED = re.compile(f"({'|'.join(_NOUNS)})({_MARKS.pattern})")
_ROW = vocabulary(
    r"row rowindex rowid index idx unnamed \d+ obs sample instance record example test val"
)
_NO_UNIT = vocabulary(
    "region* site* fold* split* store* shop* branch* hospital* clinic* facility location cent[er]* "
    "countr* city state province county zip postal area zone district team department dept "
    "categor* class* label* target type mcc segment channel model run experiment version trial "
    "repeat* rep epoch seed batch status language scanner lab currency hour day week month year "
    "date time"
)
_NOT_THE_OWNER = vocabulary(
    "is has n num number no total new review* reader annotator labell?er agent staff doctor "
    "analyst operator moderator admin"
)
_REPEAT = vocabulary("repeat* repetition* rep seed state iteration iter epoch")
_MAYBE_REPEAT = vocabulary("run trial")
_FILLER = vocabulary(r"cv id no index idx number random \d+")
OTHER_ID, ROW_NUMBER = len(_NOUNS_BY_RANK), len(_NOUNS_BY_RANK) + 1


class UnitName(NamedTuple):
    rank: int  # the lowest is the likeliest
    noun: str | None
    is_marked: bool  # it says "id" or the like, so it is no category


def unit_name(name: str) -> UnitName | None:
    """
    >>> unit_name("hospital_patientid"), unit_name("patient_age"), unit_name("region_id")
    (UnitName(rank=0, noun='patient', is_marked=True), None, None)
    """
    *first, last = words(name) or ("",)
    joined = _JOINED.fullmatch(last)
    parts = [*first, *joined.groups()] if joined else [*first, last]
    if parts[1:] and any(map(_NOT_THE_OWNER.fullmatch, parts[:-1])):
        return None
    rest = [part for part in parts if not _MARKS.fullmatch(part)]
    if rest and (noun := _NOUNS.get(rest[-1])):
        return UnitName(_RANKS[noun], noun, rest != parts or rest[-1] in ("mrn", "usubjid"))
    if all(map(_ID.fullmatch, parts)):
        return UnitName(OTHER_ID, None, True)
    if all(_ROW.fullmatch(part) or _ID.fullmatch(part) for part in parts):
        return UnitName(ROW_NUMBER, None, False) if parts not in (["test"], ["val"]) else None
    is_id = _ID.fullmatch(parts[-1]) or parts[-1] in ("filename", "filepath", "group")
    return (
        UnitName(OTHER_ID, None, False)
        if is_id and not any(map(_NO_UNIT.fullmatch, parts))
        else None
    )


def repeat_name(name: str) -> bool | None:
    """True for a name such as `repeat`, False for one that only may be, and otherwise None."""
    rest = [word for word in words(name) if not _FILLER.fullmatch(word)]
    if len(rest) != 1 or words(name) == ("state",):
        return None
    return (
        True if _REPEAT.fullmatch(rest[0]) else False if _MAYBE_REPEAT.fullmatch(rest[0]) else None
    )


def is_stacking(name: str) -> bool:
    return repeat_name(name) is not None or any(
        w.startswith(("fold", "resample")) for w in words(name)
    )
