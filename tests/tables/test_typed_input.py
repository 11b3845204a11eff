import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ncs_core.errors import InputError
from ncs_core.problem import Criterion, Direction, Span
from ncs_core.tables.typed_input import parse_amount, parse_score, parse_span, score_text, span_text


@given(st.floats(-1e300, 1e300))
@example(1.234)
@example(-12.125)
def test_what_a_box_shows_reads_back_the_same(number):
    plain, peaked = Criterion("a", Direction.MIN), Criterion("b", Direction.PEAK)
    assert parse_score(plain, score_text(plain, np.float64(number))) == number
    for criterion, span in ((plain, plain.span(number)), (peaked, Span(-abs(number), abs(number)))):
        assert parse_span(criterion, span_text(criterion, span)) == span


def test_a_doubtful_number_is_refused_with_two_that_are_not():
    with pytest.raises(InputError, match=r"Type 1234 or 1\.2340\."):
        parse_amount("1.234")


def test_a_budget_has_thousands_where_its_decimal_would_buy_nothing():
    assert parse_amount("13,000", np.array([90, 400, np.nan])) == 13_000
    with pytest.raises(InputError):
        parse_amount("13,000", np.array([2, 400]))
