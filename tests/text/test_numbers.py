import pytest

from researchwiki.text.numbers import find_numbers, measured_numbers


@pytest.mark.parametrize(
    ("first", "second", "agree"),
    [
        ("0.912", "91.2%", True),
        ("91,2 %", "91.2 percent", True),
        ("９１．２％", "91.2%", True),
        ("1,024", "1024", True),
        ("we collect 16, 464 APIs", "16,464", True),
        ("of 2, 000, 000 steps", "2M", True),
        ("1\u202f024", "1024", True),
        ("4.5M", "4.5 million", True),
        ("3万", "30k", True),
        ("1e-4", "1 × 10⁻⁴", True),
        ("twenty-one", "21", True),
        ("twice", "2×", True),
        ("−3", "3", False),
        ("3.2%", "8.2%", False),
        ("3 days", "3 hours", False),
        ("7B", "7M", False),
        ("1", "100%", False),
    ],
)
def test_numbers_agree_by_value_and_unit(first, second, agree):
    [one], [other] = find_numbers(first), find_numbers(second)
    assert one.agrees_with(other) is other.agrees_with(one) is agree


def test_names_pointers_and_years_measure_nothing():
    text = "In 2021, GPT-3.5 and T5 [4, 12] (Velder et al., 2020) gain 10-20% in Table 3 with one 13B model."
    assert [number.text for number in measured_numbers(text)] == ["10", "20%", "13B"]
