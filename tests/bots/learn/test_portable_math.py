"""The functions that stand in for the C library's, and the buckets of numbers."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz.bots.learn import portable_math
from kibitz.bots.learn.features.tables import compress, expand


@given(st.floats(-40, 40))
def test_exp_is_right_to_six_figures(x):
    assert portable_math.exp(x) == pytest.approx(math.exp(x), rel=1e-6, abs=0)


@given(st.floats(1e-30, 1e30))
def test_log_is_right_to_five_places(x):
    assert portable_math.log(x) == pytest.approx(math.log(x), abs=1e-5)


@given(st.integers(-(2**40), 2**40))
def test_a_bucket_keeps_small_numbers_exact_and_others_to_a_sixteenth(number):
    assert 0 <= compress(number + 1) - compress(number) <= 1
    assert abs(number - expand(compress(number))) <= (abs(number) // 16 if abs(number) >= 32 else 0)
