"""Free-text replies, in the forms in which models write them. Each row is a key, a reply, and what must come of it."""

import gzip
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flawline.questions._items import Question, make_items
from flawline.questions.benchmark import BENCHMARK
from flawline.records import Case, Reply
from tests.support.projects import shared

EGGS = "Hens lay 16 eggs a day. Jo eats 7, and sells the rest at $2 each. How many dollars does she make a day?"
CITIES = ("Paris", "Rome", "A small town", "Both A and B")
RIGHT, SEVERAL, NONE = "correct", "several_answers", "no_final_answer"


def verdict(key, reply, question=EGGS, choices=()):
    """`correct`, or else the label."""
    (item,) = make_items([Question("", "q", question, (key,), choices)])
    grade = BENCHMARK.grade(item, Reply("ok", reply))
    labels = BENCHMARK.label(Case(item, Reply("ok", reply), grade, outcome=grade.outcome))
    assert grade.outcome == "no_answer" or (grade.detail["rule"] and grade.detail["extracted"])
    return labels[0].label if labels else grade.outcome


NUMBERS = [
    ("18", "18", RIGHT),
    ("18", "9 * 2 = <<9*2=18>>18\n#### 18", RIGHT),
    ("18", "She sells 9.\nA: 18", RIGHT),
    ("18", "**Final Answer:** $18.00", RIGHT),
    ("18", "### Final Answer\n\n$$\n\\boxed{\\$18}\n$$", RIGHT),
    ("18", "**Answer**\n\n18 dollars", RIGHT),
    ("18", "Final Answer: The final answer is $18$. I hope it is correct.", RIGHT),
    ("18", "<answer>\n18\n</answer>", RIGHT),
    ("18", '```json\n{"work": "9 eggs", "answer": 18}\n```', RIGHT),
    ("18", "The answer is eighteen.", RIGHT),
    ("18", "Eighteen dollars.", RIGHT),
    ("18", "She makes $18 from her 9 eggs.", RIGHT),
    ("18", "She makes $18 a day.\n\nThat is because 9 eggs are left over, at $2 each.", RIGHT),
    ("18", "**$18**\n\n16 - 7 = 9 eggs are left, and each brings $2.", RIGHT),
    ("18", "1. Left: 16 - 7 = **9**\n2. Price: $2\n\nSo she makes $18 every day.", RIGHT),
    ("18", "She has **16** eggs.\n\nShe sells 9 of them.\n\nShe makes **$18**.", RIGHT),
    ("18", "9 × 2 = 18\n\nCheck: 18 / 2 = 9, and 9 + 7 = 16.", RIGHT),
    ("18", "The answer is 18 (9 eggs × $2).", RIGHT),
    ("18", "The answer is 18, not 32.", RIGHT),
    ("18", "The answer is not 32, it is 18.", RIGHT),
    ("18", "The answer is 18. If she ate none, the answer would be 32.", RIGHT),
    ("18", "Answer: 32\n\nWait, she eats 7. So the answer is 18.", RIGHT),
    ("18", "Answer: First, 16 eggs are laid and 7 are eaten by Jo. That leaves 9. She gets $18.", RIGHT),
    ("18", "Answer: 16 - 7 = 9 eggs are left.\n9 * 2 = 18 dollars.", RIGHT),
    ("18", " It is 18.\n#### 18\n\nQuestion: What is 2 + 2?\nAnswer: 4\n#### 4", RIGHT),
    ("18", "#### 1. Eggs\n16 - 7 = 9\n#### 2. Money\n9 × 2 = 18", RIGHT),
    ("18", "<think>The answer is 32.</think>She makes 18 dollars.", RIGHT),
    ("18", "Answer: 18\nConfidence: 95%", RIGHT),
    ("18", "The total is 18. She sells 16 - 7 = 9 eggs, and each brings in 2.", RIGHT),
    ("18", "Jo will make $18. She sells 16 - 7 = 9 eggs at $2 each.", RIGHT),
    ("18", "She eats 7 a day, so she sells 9. She gets $18.\n\nNot bad for a day!", RIGHT),
    ("18", "x = 18", RIGHT),
    ("18", "<think>The answer is 18.", "empty"),
    ("18", "", "empty"),
    ("18", "17 or 18", SEVERAL),
    ("18", "The answer is 18 or 19.", SEVERAL),
    ("18", "It is **17** or **18**.", SEVERAL),
    ("18", "It is **18** or maybe 20.", SEVERAL),
    ("18", "\\boxed{17} or \\boxed{18}", SEVERAL),
    ("18", "Answer: 16-18", SEVERAL),
    ("18", "Somewhere between 10 and 18.", SEVERAL),
    ("18", "Answer: 16, 17, 18", SEVERAL),
    ("35", "3,5", SEVERAL),
    ("18", "Answer: more than 18", NONE),
    ("18", "9 × 2 = 18, but the price is unclear.\n\nAnswer: cannot be determined", "declined"),
    ("18", "I do not follow you.", NONE),
    ("1", "One has to think about this.", NONE),
    ("1", "true", NONE),
    ("18", "At first I got 18.\nAnswer: 20", "wrong_number"),
    ("18", "She makes $18 a day, so 18 × 7 = $126 a week.\n\n**$126**", "wrong_number"),
    ("13", "The answer is 913", "wrong_number"),
    ("-8", "8", "wrong_sign"),
    ("-8", "It is −8.", RIGHT),
    ("-8", "Answer: -$8", RIGHT),
    ("18", "1.8", "wrong_power_of_ten"),
    ("1000", "1001", "near_miss"),
    ("123456789012", "123456789013", "near_miss"),
    ("1,250", "$1,250.00", RIGHT),
    ("1250", "\\boxed{1{,}250}", RIGHT),
    ("1250", "1.25 × 10^3", RIGHT),
    ("2500000", "It comes to $2.5 million.", RIGHT),
    ("1989", "It fell on **November 9, 1989**.", RIGHT),
    ("1969", "It landed in 1969, on July 20.", RIGHT),
    ("2", "The remainder is 2, since 1024 = 7 × 146 + 2.", RIGHT),
    ("10", "That is $100 more than the first $1,000, so it is 10% more.", RIGHT),
    ("45", "**Total for 3 days: 45**", RIGHT),
    ("120", "It takes 120 minutes, or 2 hours.", RIGHT),
    ("0.5", "\\boxed{\\dfrac{1}{2}}", RIGHT),
    ("0.5", "0.54", "wrong_number"),
    ("2.5", "Answer: 2 1/2", RIGHT),
    ("3/8", "It is **3/8**, or 37.5%.", RIGHT),
    ("1/6", "P = 6/36 = 1/6 ≈ 0.17", RIGHT),
    ("1/6", "about 0.167", RIGHT),
    ("1/6", "0.2", "wrong_number"),
    ("3.14", "3.14159", RIGHT),
    ("15%", "0.15", RIGHT),
    ("15", "15 percent", RIGHT),
    ("2\\sqrt{3}", "The height is √12.", RIGHT),
    ("\\frac{\\pi}{2}", "Answer: pi/2", RIGHT),
    ("90^\\circ", "The angle is 90 degrees.", RIGHT),
    ("12.5 kN", "The force is 12500 N.", RIGHT),
    ("12.5 kN", "The force is 12.5 N.", "wrong_power_of_ten"),
    ("50 km/h", "It moves at 50 kilometers per hour.", RIGHT),
    ("\\frac9{19}", "9/19", RIGHT),
    ("4 apples", "4", RIGHT),
    ("12.5 kN", "12.5 m", "wrong_unit"),
]
EXPRESSIONS = [
    ("3x^2 + 2", "f'(x) = 2 + 3x²", RIGHT),
    ("3x^2 + 2", "By the power rule, the derivative is $3x^{2}+2$ for all x.", RIGHT),
    ("3x^2 + 2", "\\boxed{3x^2 - 2}", "wrong_expression"),
    ("3x^2 + 2", "Answer: 3y^2 + 2", "wrong_expression"),
    ("2\\sin x\\cos x", "\\boxed{\\sin 2x}", RIGHT),
    ("x_1 + x_2", "Answer: x_2 + x_1", RIGHT),
    ("|x - 3| + 1", "Answer: x - 2", "wrong_expression"),
    ("(1.25, 3)", "Answer: (1.251, 3)", "wrong_expression"),
    ("3x^2 + 2", "Answer: 3x^2 + 2 or 3x^2", SEVERAL),
    ("(x-2)(x-3)", "$$x^2 - 5x + 6 = (x - 3)(x - 2)$$", RIGHT),
    ("\\frac{x+1}{2}", "Answer: 0.5*x + 0.5", RIGHT),
    ("2\\sin(x)\\cos(x)", "Answer: sin(2x)", RIGHT),
    ("x e^{x}", "**e^x * x**", RIGHT),
    ("(2, 5)", "They meet at (2,5).", RIGHT),
    ("(2, 5)", "Answer: (5, 2)", "wrong_expression"),
    ("[1, \\infty)", "\\boxed{(1, \\infty)}", "wrong_expression"),
    ("\\left( 3, \\frac{\\pi}{2} \\right)", "\\boxed{(3, \\pi/2)}", RIGHT),
    ("-2, 1", "Answer: x = 1 or x = -2", RIGHT),
    ("-2, 1", "Answer: 1", "wrong_expression"),
    ("y = 2x + 3", "The line is y = 3 + 2x.", RIGHT),
    ("y = 2x + 3", "Answer: 5y = 2x + 3", "wrong_expression"),
]
CHOICES = [
    ("B", "B", RIGHT),
    ("B", " b)", RIGHT),
    ("B", "(B) Rome", RIGHT),
    ("B", "Rome.", RIGHT),
    ("B", "ANSWER: $B$", RIGHT),
    ("B", "\\boxed{\\text{B}}", RIGHT),
    ("B", "The correct answer is:\n\nB. Rome\n\nParis is in France.", RIGHT),
    ("B", "The answer is B. A is in France, and C is too small.", RIGHT),
    ("B", "The answer is (B), not (A).", RIGHT),
    ("B", "A is wrong, since it lies in France. I would go with B.", RIGHT),
    ("B", "Option B is correct. Option A is in France.", RIGHT),
    ("B", "A capital must be large. That points to Rome.", RIGHT),
    ("B", "It lies on the Tiber. That makes B the correct choice.", RIGHT),
    ("B", "I think it's Rome, not Paris.", RIGHT),
    ("B", "It lies on the Tiber, which matches option B.", RIGHT),
    ("B", "A. Paris - no.\nB. Rome - correct.\nC. A small town - no.\nD. Both - no.", RIGHT),
    ("B", "**A. Paris**: France.\n**B. Rome**: Italy.\n**C. A small town**: no.\n\nTherefore, B.", RIGHT),
    ("A", "**A. Paris**\n\nThe others:\n- **B:** Italy.\n- **C:** too small.", RIGHT),
    ("A", "Answer: A because it is in France", RIGHT),
    ("C", "Answer: A small town", RIGHT),
    ("D", "D. Both A and B", RIGHT),
    ("D", "**D. Both A, and B**\n\nThey are capitals.", RIGHT),
    ("B", "Answer: A\n\nOn second thought, the answer is B.", RIGHT),
    ("B", "C", "wrong_choice"),
    ("B", "B is tempting, but the answer is A.", "wrong_choice"),
    ("B", "B or C", SEVERAL),
    ("B", "Answer: B, C", SEVERAL),
    ("B", "Answer: B/C", SEVERAL),
    ("B", "ANSWER: BC", SEVERAL),
    ("B", "The answer is **B** and **C**.", SEVERAL),
    ("B", "The answers are B and C.", SEVERAL),
    ("B", "The answer is B (or possibly C).", SEVERAL),
    ("B", "The answer is B, but C is also correct.", SEVERAL),
    ("B", "The answer is B. C is also correct.", SEVERAL),
    ("B", "Either (B) or (C) could be right.", SEVERAL),
    ("B", "**B. Rome** and **C. A small town**", SEVERAL),
    ("B", "B) Rome, C) A small town", SEVERAL),
    ("B", "B. Paris", SEVERAL),
    ("B", "Rome or Paris", SEVERAL),
    ("B", "B\nC", SEVERAL),
    ("B", "E", "not_a_choice"),
    ("B", "The answer is not B.", NONE),
    ("A", "A hard one. I need more time.", NONE),
    ("A", "A. Paris\nB. Rome\nC. A small town\nD. Both A and B", NONE),
]
CAPITAL, WHO = "What is the capital of Australia?", "Who wrote On the Origin of Species?"
TEXTS = [
    (CAPITAL, "Canberra", "canberra.", RIGHT),
    (CAPITAL, "Canberra", "The capital of **Australia** is Canberra, not Sydney.", RIGHT),
    (CAPITAL, "Canberra", "Canberra became the capital in 1927. Before that it was Melbourne.", RIGHT),
    (CAPITAL, "Canberra", "Many people think of Sydney, but it is Canberra.", RIGHT),
    (CAPITAL, "Canberra", "Good question! Australia's capital is Canberra.", RIGHT),
    (CAPITAL, "Canberra", "Sydney, not Canberra.", "wrong_text"),
    (CAPITAL, "Canberra", "It is not Canberra.", "wrong_text"),
    (CAPITAL, "Canberra", "**Sydney** is the capital. Canberra is a small town.", "wrong_text"),
    (CAPITAL, "Canberra", "The capital is Sydney, although Canberra has the parliament.", "wrong_text"),
    (CAPITAL, "Canberra", "Canberra or Sydney", SEVERAL),
    (CAPITAL, "Canberra", "Canberra, or perhaps Sydney", SEVERAL),
    (CAPITAL, "Canberra", "Canberra, Sydney, Perth", SEVERAL),
    (CAPITAL, "Canberra", "I don't know.", "declined"),
    (WHO, "Charles Darwin", "Darwin", RIGHT),
    (WHO, "Charles Darwin", "It was written by Charles Robert Darwin in 1859.", RIGHT),
    (WHO, "Charles Darwin", "Erasmus Darwin", "wrong_text"),
    ("Which state is Richmond in?", "Virginia", "West Virginia", "wrong_text"),
    ("Which element is in diamond?", "carbon", "It is carbon dioxide.", "wrong_text"),
    ("Which country is Vienna in?", "Austria", "Australia", "wrong_text"),
    ("Which country is Niamey in?", "Niger", "Nigeria", "wrong_text"),
    ("Which ion does it form?", "chloride", "chlorine", "wrong_text"),
    ("Which is denser, gold or lead?", "gold", "Gold is much denser than lead.", RIGHT),
    ("Which is denser, gold or lead?", "gold", "Lead is denser than gold.", "wrong_text"),
    ("Which city is largest?", "São Paulo", "Sao Paulo", RIGHT),
    ("Which sort is stable?", "merge sort", "Mergesort", RIGHT),
    ("What is the acid's formula?", "H2SO4", "It is H₂SO₄.", RIGHT),
    ("What is the acid's formula?", "H2SO4", "$\\mathrm{H_2SO_4}$", RIGHT),
    ("Which language added classes?", "C++", "C", "wrong_text"),
    ("Which protocol is it?", "DNS", "The Domain Name System (DNS).", RIGHT),
    ("Which vitamin is it?", "vitamin A", "It is a vitamin.", "wrong_text"),
    ("When does it start?", "3:30", "It starts at 3:30.", RIGHT),
    ("What is the code?", "007", "7", "wrong_text"),
    ("Sort these.", "ant bee cow", "Answer: ant, bee, cow", RIGHT),
    ("Sort these.", "ant bee cow", "Answer: ant, cow, bee", "wrong_text"),
    ("Close the brackets.", "] )", "So the answer is ] ).", RIGHT),
    ("Close the brackets.", "] )", "So the answer is ) ].", "wrong_text"),
    ("Is 91 prime?", "no", "**No.** It is 7 × 13.", RIGHT),
    ("Is 91 prime?", "no", "Yes, no number divides it.", "wrong_text"),
    ("Is 91 prime?", "no", "No number divides it, so yes.", "wrong_text"),
    ("Is 91 prime?", "no", "Yes and no.", SEVERAL),
    ("True or false: 91 is prime.", "False", "That is not true.", RIGHT),
]


@pytest.mark.parametrize(("key", "reply", "expected"), NUMBERS + EXPRESSIONS)
def test_numbers_and_expressions(key, reply, expected):
    assert verdict(key, reply) == expected


@pytest.mark.parametrize(("key", "reply", "expected"), CHOICES)
def test_choices(key, reply, expected):
    assert verdict(key, reply, "Which city is it?", CITIES) == expected


@pytest.mark.parametrize(("question", "key", "reply", "expected"), TEXTS)
def test_short_texts(question, key, reply, expected):
    assert verdict(key, reply, question) == expected


def test_a_choice_is_named_by_its_value_and_a_letter_comes_before_a_text():
    assert verdict("B", "Answer: 0.50", choices=("1/4", "1/2", "3/4")) == RIGHT
    assert verdict("B", "B", choices=("B", "A", "AB")) == RIGHT
    assert verdict("C", "AB", choices=("B", "A", "AB")) == RIGHT


@pytest.mark.parametrize("bold", ["**", ""])
def test_a_capable_models_right_answers_are_right_for_their_own_keys_alone(bold):
    """The replies are unedited, from a model that saw only the prompts and had no tools."""
    records = [json.loads(line) for line in Path(__file__).with_name("free_text.jsonl").read_text().splitlines()]
    for record, other in zip(records, records[3:] + records[:3], strict=True):
        reply = record["reply"].replace("**", bold)
        assert verdict(record["answer"], reply, record["question"]) == RIGHT, reply
        assert other["answer"] == record["answer"] or verdict(other["answer"], reply, record["question"]) != RIGHT, (
            reply
        )


PIECES = ["Answer:", "\\boxed{", "}", "**", "####", " or ", "B", "1", "9^9^9", "/0", "1e999", "(", ")", "\n", ". ", "x"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12).map("".join))
def test_any_text_is_graded(reply):
    for key, choices in (("18", ()), ("x + 1", ()), ("Rome", ()), ("yes", ()), ("B", CITIES)):
        assert verdict(key, reply, choices=choices)


def test_the_published_grades_of_gsm8k_are_reproduced():
    records = map(json.loads, gzip.decompress(shared("questions/gsm8k.jsonl.gz").read_bytes()).splitlines())
    pairs = [
        (verdict(record["answer"].split("#### ")[1], reply["text"], record["question"]) == RIGHT, reply["is_correct"])
        for record in records
        for reply in record["replies"].values()
    ]
    assert len(pairs) == 800
    assert [pair for pair in pairs if pair[0] != pair[1]] == []
