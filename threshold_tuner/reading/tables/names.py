"""What a column's name suggests. Values have the last word."""

import re
import unicodedata
from functools import lru_cache

from threshold_tuner.reading.tables.labels import label_key


def vocabulary(words: str) -> re.Pattern[str]:
    """A * matches any letters, for plurals, inflections and scripts without spaces."""
    return re.compile("|".join(word.replace("*", r"\w*") for word in words.split()))


_TRUTH = vocabulary(
    "true truth actual* gold ground groundtruth gt obs observed reference ytrue ytest truelabel* "
    "real expected verdad* vrai* wahre* факт* gercek gerçek aktual 실제* "
    "истин* реальн* ҳақиқ* воқе* 真实* 实际* 正解*"
)
_LABEL = vocabulary(
    "label* target* class classes outcome* y response метк* класс* цел[ьие]* исход* ответ "
    "нишона* синф* тамға* натиҷа* etiquet* étiquet* klasse clase classe rótulo rotulo *标签 *ラベル"
)
_PREDICTED = vocabulary(
    "pred preds predict* assigned fitted yhat ypred* forecast* decision flagged inferred guess "
    "scored прогноз* предсказ* пешгӯ* vorhersage* predic* predit* prédi* previs* tahmin* 预测* "
    "予測* 예측* judge llm"
)
_PEOPLE = vocabulary("human manual annotat* expert")
_OUTCOME = vocabulary(
    "result status event diagnosis fraud* churn* default* died death dead mortality surviv* spam "
    "attack anomal* outlier defect* fail* toxic malignan* cancer disease attrition exited "
    "convert* purchase* click* readmi* won win winner active диагноз результат дефолт отток"
)
_TRAIT = vocabulary("sex gender male female race married smok* senior* weekend holiday пол ҷинс")
_ALARM = vocabulary("flag alarm alert anomaly outlier")
_VERDICT = vocabulary("decision flagged assigned")
_PROBABILITY = vocabulary(
    "p prob probs proba* pr phat yprob* conf confidence* likelihood posterior logit* softmax "
    "sigmoid margin* propensity вероятн* уверенн* эҳтимол* wahrscheinlich* *概率* *確率* 置信度"
)
_SCORE = vocabulary(
    "score* yscore risk output* model* оценк* балл* скор скоринг* риск* модел* хол баҳо* 分数 "
    "スコア distance dist similarity cosine"
)
_FILLER = vocabulary(
    "y is of the val valid validation test value* pos positive estimated function oof final "
    r"class label* \d+"
)
_LOSS = vocabulary("loss logloss error* err residual* ошибк*")
_NOT_A_SCORE = vocabulary(
    "loss logloss error* err residual* id idx index row instance inst weight weights count fold "
    "epoch threshold cutoff step date time timestamp version номер ошибк* вес порог* рақам"
)
_NOT_A_LABEL = vocabulary(
    "correct incorrect iscorrect match* error* wrong right hit misclassified fold split epoch "
    "weight* count верно правильн* ошибк* совпад* дуруст acierto acerto *正确"
)
_ID = vocabulary("id ids uuid key idx index filename file path subject instance номер ид рақам")
_CODE = vocabulary(
    "group code store shop site region segment zip cluster fold category branch team type"
)
_DATE = vocabulary("date* time timestamp ts dt day month week created дата время день сана вақт")
_DAY = vocabulary("date* timestamp datum fecha дата сана")
_EVENT = vocabulary("trans* txn tx trx payment event* order visit scor* predict* exam* study scan")
_OWNER = vocabulary(
    "account customer user member patient client card merchant device label* review*"
)
_NOT_THE_EVENT = vocabulary(
    "birth* dob born bday bdate brthdtc geburt* naissance nacimiento death died expir* exp due "
    "signup sign regist* join* enrol* open* hire* since first last next end close* updated "
    "modified export* loaded version model release trained рожд* регистр* таваллуд"
)
_SPLITS = {
    "validation": vocabulary("val valid validat* dev eval calib* oof cv валид* санҷиш"),
    "test": vocabulary("test* holdout hold тест* озмоиш*"),
    "train": vocabulary("train* обуч* трейн омӯзиш*"),
}


@lru_cache(maxsize=1 << 15)
def words(name: str) -> tuple[str, ...]:
    """
    >>> words("yTrue"), words("P(fraud)"), words("prob1")
    (('y', 'true'), ('p', 'fraud'), ('prob', '1'))
    """
    spaced = re.sub(r"(?<=[a-zа-я])(?=[A-ZА-Я])", " ", unicodedata.normalize("NFKC", name))
    spaced = re.sub(r"(?i)\b([yp])[_ .-]hat", r"\1hat", spaced)
    return tuple(re.findall(r"\d+|[^\W\d_]+", spaced.casefold()))


def _has(name: str, *vocabularies: re.Pattern[str]) -> bool:
    return any(v.fullmatch(word) for word in words(name) for v in vocabularies)


def own_words(name: str) -> tuple[str, ...]:
    """The words that say what a column is about, not what role it has: fraud in p_fraud."""
    known = (_TRUTH, _LABEL, _PREDICTED, _PROBABILITY, _SCORE, _FILLER)
    return tuple(word for word in words(name) if not any(v.fullmatch(word) for v in known))


def is_prediction(name: str) -> bool:
    return _has(name, _PREDICTED, _PROBABILITY) or (_has(name, _SCORE) and not own_words(name))


def is_outcome(name: str) -> bool:
    """Named after something that models often predict."""
    return all(_OUTCOME.fullmatch(word) for word in own_words(name)) and _has(name, _OUTCOME)


def is_trait(name: str) -> bool:
    """Named after something that models are often given."""
    return _has(name, _TRAIT)


def is_alarm(name: str) -> bool:
    return _has(name, _ALARM)


def is_verdict(name: str) -> bool:
    """Named like a prediction, but in a word that is used of people's judgements too."""
    is_output = words(name) == ("output",)
    return is_output or (_has(name, _VERDICT) and not _has(name, _PROBABILITY, _SCORE))


def is_truth(name: str) -> bool:
    return (
        _has(name, _TRUTH)
        and not _has(name, _PREDICTED)
        and words(name)[-1] not in ("true", "real")
    )


def negated(name: str) -> str | None:
    """
    >>> negated("p_not_spam"), negated("notes")
    ('p_spam', None)
    """
    without = re.sub(r"(?i)(?<![a-z])(not|non|no)[\W_]", "", name, count=1)
    return None if without == name else without


def is_loss(name: str) -> bool:
    """Usually a model's error on a known label, but now and then an anomaly score."""
    return _has(name, _LOSS) and not is_id(name)


def is_logit(name: str) -> bool:
    return any(word.startswith("logit") for word in words(name))


def is_id(name: str) -> bool:
    return _has(name, _ID)


def is_code(name: str) -> bool:
    """Whether whole numbers in this column are names, not amounts."""
    return _has(name, _ID, _CODE)


def is_date(name: str) -> bool:
    return _has(name, _DATE)


def is_day(name: str) -> bool:
    """Unlike "time", which may be a duration."""
    return _has(name, _DAY)


def is_other_date(name: str) -> bool:
    """Named like a date that is not when the row happened, such as a birthday."""
    is_creation = _has(name, _OWNER) and any(word.startswith("creat") for word in words(name))
    return is_creation or _has(name, _NOT_THE_EVENT)


def date_rank(name: str) -> int:
    """Lowest for the likeliest date of the row itself."""
    if _has(name, _EVENT) or all(map(_DATE.fullmatch, words(name))):
        return 0
    return 3 if _has(name, _OWNER) else 1 if is_date(name) else 2


def label_rank(name: str) -> int:
    """-1 for a decoy, 0 for a name that says nothing, up to 4 for one such as y_true."""
    if is_prediction(name) or (_has(name, _NOT_A_LABEL) and not _has(name, _LABEL, _TRUTH)):
        return -1
    is_exact = not own_words(name) and not _has(name, _NOT_A_LABEL)
    if _has(name, _TRUTH) or (_has(name, _PEOPLE) and _has(name, _LABEL)):
        return 4 if is_exact else 2
    return (3 if is_exact else 1) if _has(name, _LABEL) else 0


def score_rank(name: str) -> int:
    """-1 for a decoy, 0 for a name that says nothing, up to 3 for one such as y_score."""
    if words(name)[:1] in (("reconstruction",), ("recon",)):  # an autoencoder's error
        return 1
    if _has(name, _NOT_A_SCORE) and not _has(name, _PROBABILITY):
        return -1
    if not _has(name, _PROBABILITY, _PREDICTED, _SCORE):
        return -1 if is_id(name) else 0
    if _has(name, _NOT_A_SCORE):
        return 1
    return 3 if not own_words(name) else 2 if _has(name, _PROBABILITY, _PREDICTED) else 1


def split_kind(value: str) -> str | None:
    """Which of train, validation and test a cell names."""
    found = [kind for kind, vocabulary in _SPLITS.items() if _has(value, vocabulary)]
    return found[0] if len(found) == 1 and len(words(value)) <= 2 else None


def class_in(name: str, classes: list[str]) -> tuple[str, tuple[str, ...]] | None:
    """The class that a column's name mentions, and the rest of the name.

    >>> class_in("prob_not_fraud", ["fraud", "not fraud"])
    ('not fraud', ('prob',))
    """
    parts = words(name)
    best: tuple[str, tuple[str, ...]] | None = None
    for label in classes:
        wanted = words(label) or (label_key(label),)
        # Signs alone tell -1 from 1, and >50K from <=50K.
        is_signed = label[:1] in ("-", "<", ">")
        if wanted[0] not in parts or (is_signed and label_key(label) not in label_key(name)):
            continue
        for start in reversed(range(len(parts) - len(wanted) + 1)):
            rest = parts[:start] + parts[start + len(wanted) :]
            is_negated = start > 0 and parts[start - 1] in ("not", "non", "no", "не")
            if parts[start : start + len(wanted)] == wanted and not is_negated:
                if best is None or len(rest) < len(best[1]) or is_signed:
                    best = label, rest
                break
    return best
