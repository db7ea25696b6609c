import contextlib

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from convscope import InvalidInput, parse

M = [[-1, 0.5, 2], [3, 4, -5.25]]

SAME = {
    "old Mac lines": "-1,0.5,2\r3,4,-5.25\r",
    "quoted CSV": '"-1","0.5","2"\n"3","4","-5.25"',
    "quoted decimal commas": '-1,"0,5",2\n3,4,"-5,25"',
    "spaces and decimal commas": "-1 0,5 2\n3 4 -5,25",
    "tabs and decimal commas": "-1\t0,5\t2\n3\t4\t-5,25",
    "Excel's separator line": "sep=;\n-1;0,5;2\n3;4;-5,25",
    "margins": "\t\t\t\t\n\t-1\t0.5\t2\t\n\t3\t4\t-5.25\t\n",
    "indented": "\t-1 0.5 2\n\t3 4 -5.25",
    "trailing commas": "-1, .5, 2,\n3, 4, -5.25",
    "percentages": "-100%\t50%\t200 %\n300%\t400%\t-525%",
    "exponents": "-1E+00 5.0e-01 2\n3 4 -525e-2",
    "fractions": "-1 ½ 4 / 2\n3 4 -21/4",
    "spaces that do not break": "-1\xa00.5\xa02\n3\xa04\xa0-5.25",
    "Chinese keys": "【【－1，0。5，2】，【3、4、－5。25】】",
    "Chinese keys on one line": "－１，０．５，２；３，４，－５．２５",
    "Chinese spaces": "－１\u3000０．５\u3000２\n３\u3000４\u3000－５．２５",
    "tuples": "((-1, .5, 2), (3, 4, -5.25),)",
    "C": "float k[2][3] = {{-1, 0.5, 2}, {3, 4, -5.25}};",
    "a bracket for each row": "[-1 0.5 2]\n[3 4 -5.25]",
    "NumPy source": "k = np.array([\n  [-1, .5, 2],  # top\n  [3, 4, -5.25],\n], np.float32)",
    "NumPy scalars": "[[np.int64(-1), np.float64(0.5), 2], [3, 4, -5.25]]",
    "a code fence": "```python\n[[-1, 0.5, 2], [3, 4, -5.25]]\n```",
    "a tensor on a GPU": "tensor([[[[-1, .5, 2], [3, 4, -5.25]]]], "
    "device='cuda:0', grad_fn=<AddBackward0>)",
    "a parameter's source": "w = nn.Parameter(torch.tensor([[-1, .5, 2], [3, 4, -5.25]]))",
    "MATLAB over lines": "A = [-1 0.5 2   % top\n     3 4 -5.25];",
    "MATLAB with commas": "[-1,0.5,2;3,4,-5.25]",
    "MATLAB without brackets": "-1 0.5 2; 3 4 -5.25",
    "rows that end in semicolons": "-1 0.5 2;\n3 4 -5.25;",
    "LaTeX": r"$$K = \begin{bmatrix} -1 & \frac{1}{2} & 2 \\ "
    r"3 & 4 & -\tfrac{21}4 \\ \end{bmatrix}.$$",
    "LaTeX array": r"\[\left(\begin{array}{rr|r}-1&0.5&2\\[2pt]"
    r"\hline 3&\phantom{-}4&-5.25\end{array}\right)\]",
    "LaTeX's inside": "-1 & 0.5 & 2 \\\\\n3 & 4 & -5.25",
    "Markdown": "| -1 | 0.5 | 2 |\n|---:|:-:|---|\n| 3 | **4** | $-5.25$ |",
    "Markdown with an empty header": "| | | |\n|-|-|-|\n|-1|0.5|2|\n|3|4|-5.25|",
    "bars at the sides": "| -1 0.5 2 |\n| 3 4 -5.25 |",
    "R, wrapped": "     [,1] [,2]\n[1,]   -1  0.5\n[2,]    3  4.0\n"
    "      [,3]\n[1,]  2.00\n[2,] -5.25",
    "R in a report": "##      [,1] [,2]  [,3]\n## [1,]   -1  0.5  2.00\n## [2,]    3  4.0 -5.25",
    "Octave, wrapped": " Columns 1 and 2:\n\n  -1 0.5\n  3 4\n\n Column 3:\n\n  2\n  -5.25",
    "Julia": "2×3 Matrix{Float64}:\n -1.0  0.5   2.0\n  3.0  4.0  -5.25",
    "TensorFlow": "tf.Tensor(\n[[-1. 0.5 2.]\n [3. 4. -5.25]], shape=(2, 3), dtype=float32)",
    "a TensorFlow variable": "<tf.Variable 'kernel:0' shape=(2, 3) dtype=float32, numpy=\n"
    "array([[-1, 0.5, 2], [3, 4, -5.25]], dtype=float32)>",
    "Paddle": "Tensor(shape=[2, 3], dtype=float32, place=Place(cpu), stop_gradient=True,\n"
    "       [[-1, 0.5, 2],\n        [3, 4, -5.25]])",
    "SymPy": "Out[7]:\nMatrix([\n[-1, 1/2, 2],\n[3, 4, -21/4]])",
    "rows of tensors": "[tensor([-1, .5, 2], device='cuda:0'), tensor([3, 4, -5.25])]",
    "lone tensors": "[[tensor(-1.), tensor(0.5), 2], [tensor(3, dtype=torch.int8), 4, -5.25]]",
    "LaTeX with fonts": r"\Theta^{(1)} &= \begin{pmatrix} \mathbf{-1} & 0{,}5 & \color{red}{2} \\ "
    r"3 & 4 & -5\frac14 \end{pmatrix}",
    "tall brackets": "⎡-1 0.5 2⎤\n⎣3 4 -5.25⎦",
}

NOTED = {
    "a title with a number": ("Table 1: edges, 2 by 3\n-1 0.5 2\n3 4 -5.25", "Table 1"),
    "a Chinese title": ("卷积核\n-1,0.5,2\n3,4,-5.25", "卷积核"),
    "a header": ("A,B,C\n-1,0.5,2\n3,4,-5.25", "A B C"),
    "a footer": ("-1;0,5;2\n3;4;-5,25\n\nSource: page 12;;", "Source"),
    "a comment": ("# kernel 1\n-1 0.5 2\n3 4 -5.25", "kernel 1"),
    "row labels": ("\ta\tb\tc\ntop\t-1\t0.5\t2\nlow\t3\t4\t-5.25", "first column"),
    "pandas' file": (",0,1,2\n0,-1,0.5,2\n1,3,4,-5.25", "number the others"),
    "pandas' print": ("   0    1     2\n0 -1  0.5  2.00\n1  3  4.0 -5.25", "number the others"),
    "pandas with names": (",a,b,c\n0,-1,0.5,2\n1,3,4,-5.25", "numbers the rows"),
    "a parameter": (
        "Parameter containing:\ntensor([[-1, .5, 2],\n [3, 4, -5.25]], requires_grad=True)",
        "Parameter",
    ),
    "MATLAB's print": (
        "ans =\n\n   -1.0000    0.5000    2.0000\n    3.0000    4.0000   -5.2500",
        "ans",
    ),
    "MATLAB's factor": ("A =\n\n   1.0e-02 *\n\n  -100 50 200\n  300 400 -525", "by 1.0e-02"),
    "a factor before": ("k = (1/4) * np.array([[-4, 2, 8], [12, 16, -21]])", "by 1/4"),
    "a divisor after": ("np.array([[-4, 2, 8], [12, 16, -21]]) / 4.0", "Divided"),
    "an empty row": ("-1,0.5,2\n,,\n3,4,-5.25", "empty rows between the numbers: 1"),
    "MATLAB's factor, wrapped": (
        "K =\n 1.0e-02 *\n Columns 1 through 2\n -100 50\n 300 400\n Column 3\n 200\n -525",
        "by 1.0e-02",
    ),
    "a sentence around a factor": (
        r"Apply $\tfrac14\begin{bmatrix}-4&2&8\\12&16&-21\end{bmatrix}$ to the picture.",
        "by 1/4",
    ),
    "a numbered title": (r"Kernel 2 $\begin{bmatrix}-1&.5&2\\3&4&-5.25\end{bmatrix}$", "Kernel 2"),
    "a sentence before a list": ("The kernel is 1/4 * [[-4, 2, 8], [12, 16, -21]]", "by 1/4"),
    "LaTeX's factor": (r"\frac{1}{4}\begin{pmatrix}-4&2&8\\12&16&-21\end{pmatrix}", "by 1/4"),
}

REFUSED = {
    "1 O 1\n2 0 2": "Row 1, column 2: 'O' has the letter O",
    "O O O\n2 0 2": "Row 1, column 1",
    "one 2\n3 4": "Row 1, column 1: 'one' is not a number",
    "1 2\nand then\n3 4": "Row 2, column 1",
    "1 12.34.56\n2 3": "Row 1, column 2: '12.34.56' is not",
    "1,2,3\n4,,6": "Row 2, column 2: the cell is empty",
    "\t2\n3\t4": "Row 1, column 1: the cell is empty",
    "1 2 3\n4 5": "Row 2 has 2 columns, but the first has 3",
    "[[[1], [2]], [[3]]]": "Channel 2 has 1 row, but the first has 2",
    "nan nan\n1 2": "Row 1, column 1: 'nan' is not a finite number",
    "1\t#DIV/0!\n2\t#N/A": "Row 1, column 2",
    "(1.5),0\n1,2": "Row 1, column 1: '(1.5)' is not a number",
    "[[x, 1], [2, 3]]": "Row 1, column 1: 'x' is not a number",
    '["1,5", "2,5"]': "not a number",
    "np.arange(9).reshape(3, 3)": "nothing is run as code",
    "1e999": "too large",
    "1/0": "divides by zero",
    "10²": "not a number",
    "1½": "not a number",
    "1 - 2": "column 2",
    "1,2;3,4": "could be one row with decimal commas",
    "0,5\n1,5\n2,25": "'0,5' could be one number or two",
    "Wert\n1,5\n-2,5\n3,0": "'1,5' could be one number or two",
    "0,5;\n1,5;\n2,5;": "'0,5' could be one number or two",
    "0,25\n0,75": "could be one number or two",
    "1,000\n2,000": "could be 1 or 1000",
    "1,2 3,4": "could be one row with decimal commas",
    "1,234\t5\n6\t7": "Row 1, column 1: '1,234' could be 1.234 or 1234",
    "1.234;0,5\n6;7": "could be 1.234 or 1234",
    "0,5\t0.5": "different decimal marks",
    "1,000,2\n3,000,4": "'1,000' could be one number or two",
    "[[0 1 ... 8 9]\n ...\n [0 1 ... 8 9]]": "left out",
    "[[1, 2], [3, 4]": "closing ] is missing",
    "[[1, 2), [3, 4]]": "has ) where ] should be",
    "[[1, 2], 3]": "Row 2: the brackets",
    "[1 2; 3 4]'": "outside the matrix",
    "np.array([[1, 2], [3, 4]]).T": "'.T' lies outside",
    "k = -np.array([[1, 2]])": "nothing is run as code",
    "k = np.array([[1, 2]])\nk /= 3": "outside the matrix",
    "[[1, 2]]\nb = [[3, 4]]": "one matrix alone",
    "[1 + 1, 2]": "'1 + 1' is not a number",
    "__import__('os').getcwd()": "not a number",
    r"-\begin{bmatrix}1&2\end{bmatrix}": "outside the matrix",
    r"\begin{bmatrix}1&2": "cut short",
    r"Kernel 2 \begin{bmatrix}1&2\end{bmatrix}": "'2' could be a factor or part of a title",
    r"\begin{bmatrix}\frac{1}{2}3&1\end{bmatrix}": "not a number",
    r"\begin{bmatrix}2\frac{3}{2}&1\end{bmatrix}": "not a number",
    r"\begin{bmatrix}1&2\end{bmatrix} divided by 4": "outside the matrix",
    "Columns 1 through 2\n1 2\n3 4\nColumn 4\n5\n6": "from column 4 does not fit",
    "[" * 5000: "nested too deeply",
    "PK\3\4\0": "save it as CSV",
    " \n": "no numbers",
    "[]": "no numbers",
}


@pytest.mark.parametrize("name", SAME)
def test_every_notation_gives_the_same_numbers(name):
    parsed = parse(SAME[name])
    assert (parsed.matrix.tolist(), parsed.notes) == (M, [])


@pytest.mark.parametrize("name", NOTED)
def test_what_is_left_out_or_applied_is_noted(name):
    text, words = NOTED[name]
    parsed = parse(text)
    assert parsed.matrix.tolist() == M
    assert words in " ".join(parsed.notes)


@pytest.mark.parametrize("text", REFUSED, ids=lambda text: ascii(text[:30]))
def test_what_is_mistyped_or_ambiguous_is_named(text):
    with pytest.raises(InvalidInput) as caught:
        parse(text)
    assert REFUSED[text] in str(caught.value)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5", [5]),
        ('[["1.5", "2"], ["3", "4"]]', [[1.5, 2], [3, 4]]),
        ("[1] 4 5 6\n[4] 7 8", [4, 5, 6, 7, 8]),
        ("1;2;3", [1, 2, 3]),
        ("1\n2", [[1], [2]]),
        ("[1; 2]", [[1], [2]]),
        ("1,2\n3,4", [[1, 2], [3, 4]]),
        ("1，2；3，4", [[1, 2], [3, 4]]),
        ("0,5;1;2", [0.5, 1, 2]),
        ("[1, 2,\n 3, 4]", [1, 2, 3, 4]),
        ("0,125\t1,125", [0.125, 1.125]),
        ("1,234.5\t2,000", [1234.5, 2000]),
        ("1.234,5;2\u202f000", [1234.5, 2000]),
    ],
)
def test_short_texts(text, expected):
    assert parse(text).matrix.tolist() == expected


@pytest.mark.parametrize(
    ("text", "expected", "note"),
    [
        ("0,5\r\n1\r\n1,5\r\n", [[0.5], [1], [1.5]], "decimal marks"),
        ("0,05\n1,5\n2,5", [[0.05], [1.5], [2.5]], "decimal marks"),
        ("1.234,5\n2,5\n7", [[1234.5], [2.5], [7]], "decimal marks"),
        ("-0,5\n1,5E-01", [[-0.5], [0.15]], "decimal marks"),
        ("| 0,05 |\n|---|\n| 1,5 |", [[0.05], [1.5]], "decimal marks"),
        ("1,2\n3,4", [[1, 2], [3, 4]], "two columns"),
        ("x,y\n0,5\n1,5\n2,25", [[0, 5], [1, 5], [2, 25]], "Left out the line 'x y'"),
        ("0, 5\n1, 5\n2, 25", [[0, 5], [1, 5], [2, 25]], ""),
        ("0,5\n1,-5\n2,2.5", [[0, 5], [1, -5], [2, 2.5]], ""),
    ],
)
def test_one_comma_in_a_line_is_read_by_what_the_other_lines_show(text, expected, note):
    parsed = parse(text)
    assert (parsed.matrix.tolist(), len(parsed.notes)) == (expected, bool(note))
    assert note in "".join(parsed.notes)


@given(
    arrays.arrays(
        float,
        arrays.array_shapes(max_dims=4, min_side=2, max_side=4) | st.tuples(st.integers(2, 60)),
        elements=st.integers(-9999, 9999).map(lambda n: n / 8),
    )
)
def test_what_numpy_and_pytorch_print_reads_back(array):
    texts = (repr(array), repr(array.tolist()), repr(torch.tensor(array, requires_grad=True) * 1))
    for text in texts:
        assert np.allclose(parse(text).matrix, array, rtol=1e-4), text
    with contextlib.suppress(InvalidInput):  # Wrapped into full lines, it looks like MATLAB's rows.
        assert np.array_equal(parse(str(array)).matrix, array)


@settings(max_examples=1500)
@given(
    st.lists(st.sampled_from([*'0123456789.,;-/ \t\n[](){}|&"%#=*eA', "\\\\", "..."]), max_size=25)
)
def test_any_text_gives_finite_numbers_or_a_sentence(pieces):
    try:
        outcome = np.isfinite(parse("".join(pieces)).matrix).all()
    except InvalidInput as error:
        outcome = str(error).endswith(".")
    assert outcome
