import pandas as pd
import pytest

import likeli as lk
from likeli.workbook.checks import Key


@pytest.mark.parametrize("answer", [0.1235, 0.123, "0.1235", [0.1235], pd.Series([0.1235])])
def test_a_right_answer_may_be_rounded_or_wrapped(answer):
    assert Key(0.12346).accepts(answer)


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (0.04, "variance"),
        (0.1, "factor 2"),
        (-0.2, "sign"),
        (20, "percentage"),
        ([1, 2], "one value"),
    ],
)
def test_slips_that_any_exercise_invites(answer, advice):
    assert not Key(0.2).accepts(answer)
    assert advice in Key(0.2).advice(answer)


def test_words_ignore_case_and_spaces():
    assert Key("score").accepts(" Score ") and not Key("score").accepts("wald")


@pytest.mark.parametrize(
    ("exercise", "cause"), [(1.2, "quotes"), ("1.99", "no self-checking"), ("x.1", "no exercises")]
)
def test_unknown_exercises(exercise, cause):
    with pytest.raises(lk.LikeliError, match=cause):
        lk.check(exercise, 1)
