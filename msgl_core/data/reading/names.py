"""What a column's name says about its role, where its values cannot."""

import re

LABEL = re.compile(
    r"class|classe|classes|classification|clase|klasse|label|labels|target|outcome|diagnosis"
    r"|species|survived|churn|exited|attrition|response|variety|cultivar|gnd"
)
FAMILIAR = {"id", "name", "class", "label", "target", "species", "diagnosis"}
"""Surely names of columns, and no values in one."""
LABEL_HINT = re.compile(
    rf"\b({LABEL.pattern}|category|type|kind|group|result|status|quality|grade|default|fraud|spam)\b"
)
_CASES = "patient|subject|participant|respondent|student|customer|employee|specimen|account"
IDENTIFIER = re.compile(
    r"(.* )?(id|uuid|guid|identifier)|id .*|unnamed \d+|index( level \d+)?|idx|no|nr|obs|#"
    rf"|(row|case|sample|serial|user|record|{_CASES})( code)? ?(id|no|nr|number|names?|#)?"
    r"|s[lr]? ?no|zip( ?code)?|post(al)? ?code|(tele)?phone( number| no)?"
)
DATE = re.compile(r"(.* )?(date|datetime|timestamp|datum)|date (of|time).*")
REMARKS = re.compile(r"comments?|notes|remarks?|bemerkung(en)?|kommentar")
FOLD = re.compile(r"(cv |k ?)?fold( id| no)?|is (train|test)")
PART = re.compile(r"train(ing)?|test(ing)?|val(id(ation)?)?|dev|hold-?out", re.IGNORECASE)
"""A value that says which part of a split a row is in."""
OUTPUT = re.compile(r"(predicted( low| high)?|confidence|probability of .*)( \d+)?")
"""The columns that a prediction adds."""


def words(name: str) -> str:
    """In lower case, with single spaces: "PassengerId" gives "passenger id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?=#)", " ", name)
    return " ".join(re.findall(r"[^\W_]+|#", spaced.lower()))


def is_label(name: str) -> bool:
    return LABEL.fullmatch(words(name)) is not None


def hints_at_label(name: str) -> bool:
    return LABEL_HINT.search(words(name)) is not None
