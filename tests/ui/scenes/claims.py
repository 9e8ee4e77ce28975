"""Checks the numbers that a lesson states."""

import re

from svmstudio.analysis.live_numbers import LIVE_NUMBER, LiveNumbers
from svmstudio.analysis.questions import agrees
from svmstudio.core.arithmetic import parse
from svmstudio.lessons.catalogue import CLAIM

# Point numbers, subscripts, powers, and the 0, 1 and 2 of formulas and class labels, are not results.
# Nor are the numbers of a list, or a probability that is chosen as a threshold.
NOT_A_RESULT = re.compile(r"[Pp]oints? \d+((,| and) \d+)*|[_^](\d|\{\d+\})|\n\d\. |P = 0\.\d|(?<![\d.])[012](?!\.?\d)")


def false_claims(text, frame):
    """Return each marked number that the frame does not bear out, and any number that is not live."""
    wrong = re.findall(r"[0-9.]*[0-9]", NOT_A_RESULT.sub("", LIVE_NUMBER.sub("", CLAIM.sub("", text))))
    numbers = LiveNumbers(frame.revealed())
    wrong += [f"{written}: {fault}" for written in LIVE_NUMBER.findall(text) if (fault := numbers.read(written).fault)]
    for stated, written in CLAIM.findall(text):
        value = numbers.read(f"{written.partition(':')[0]}:9")
        pairs = zip(stated.strip("()").split(", "), value.text.strip("()").split(", "), strict=True)
        if not (value.is_current and all(agrees(each, parse(live), parse(live)) for each, live in pairs)):
            wrong.append(f"{written} is {value.text}, not {stated}")
    return wrong
