"""From files to links: macros, displays, rows and remarks. Nothing is proved here."""

import pytest

from symbounds.errors import InputError
from symbounds.referee.manuscripts import read_manuscript
from symbounds.referee.manuscripts.judging import Unread


@pytest.fixture
def links(write):
    """For each check its line, and its claim as understood or the reason why it was not read."""

    def read(text):
        checks = read_manuscript(write(text)).checks.values()
        return [
            (x.line, x.test.reason if isinstance(x.test, Unread) else str(x.test.link.pose().claim))
            for x in checks
        ]

    return read


def claims(links, text):
    return [claim.split("  for ")[0] for _, claim in links(text)]


@pytest.mark.parametrize(
    "display",
    [
        r"\[ a+b \le c \]",
        r"$x$$$ a+b \leq c. $$",
        r"\begin{equation}\label{eq:a_b} a+b \leqslant c, \tag{$\ast$} \end{equation}",
        r"\begin{equation*}\begin{split} a \\ &\quad + b \\ &\le c \end{split}\end{equation*}",
        r"\begin{multline} a + \\ + b \\ \le c \end{multline}",
        r"\begin{alignat}{2} a+b &\le c &\quad& \text{by \eqref{x}, as $a > 1$} \end{alignat}",
        r"\begin{align} &a+b \\[2pt] \overset{\text{(a)}}{\le}{} & c \qquad (\text{Jensen}) \\ \end{align}",
        r"\begin{eqnarray} \lefteqn{a+b} \nonumber \\ & \le & c \end{eqnarray}",
        r"\[ \begin{array}{rcl} a+b & \le & c \end{array} \]",
        r"\[ \underbrace{a+b}_{=: s} ≤ c \qedhere \]",
        r"\def\be{\begin{equation}}\def\ee{\end{equation}}\be a+b \le c \ee",
        r"\newcommand{\eq}[1]{\[#1\]}\eq{a+b \le c}",
        r"\newenvironment{math*}{\[}{\]}\begin{math*} a+b \le c \end{math*}",
        r"\newcommand{\plus}[2][a]{#1+#2}\let\below=\le \[ \plus b \below c \]",
        r"\def\pair(#1,#2){#1+#2}\[ \pair(a,b) \le c \]",
        r"\let\oldle\le \renewcommand{\le}{\oldle}\[ a+b \le c \]",
        r"\newcommand\x{a}\providecommand\x{z}\NewDocumentCommand{\y}{O{b} m}{#1#2}\[ \x+\y{} \le c \]",
        r"\newif\iflong\longfalse \iflong \[ 1 = 2 \] \else \[ a+b \le c \] \fi",
        r"\iffalse \ifx\a\b \fi \[ 1 = 2 \] \fi \[ a+b \le c \] \end{document} \[ 1 = 2 \]",
        "\\begin{verbatim}\\[ 1 = 2 \\]\\end{verbatim} \\verb|$$| 5\\%"
        " \\[ a % = 7\n +b \\le c \\] % \\[ 1=2 \\]",
        r"\makeatletter\def\a@b#1{\ifx#1\relax\else\a@b\fi}\a@b x \[ a+b \le c \]",
    ],
)
def test_each_way_to_type_a_link_gives_that_link(links, display):
    assert claims(links, display) == ["a + b <= c"]


def test_operators_and_paired_delimiters(links):
    text = r"""\DeclareMathOperator*{\E}{\mathbb{E}}\DeclareMathOperator{\kl}{kl}
    \DeclarePairedDelimiter\ceil{\lceil}{\rceil}\DeclarePairedDelimiterX{\ip}[2]{\langle}{\rangle}{#1,#2}
    \[ \ceil*{x} + \ceil[\Big]{y} \le \kl(p, q) + \E X + \ip{u}{v} \]"""
    (claim,) = claims(links, text)
    assert claim == r'ceiling(x) + ceiling(y) <= kl(p, q) + "\mathbb{E}[X]" + "\langle u, v\rangle"'


def test_a_link_is_at_the_line_of_its_sign_also_inside_a_macro(links):
    text = "\\def\\al#1{\\begin{align}#1\\end{align}}\n\\al{\n a\n &\\le b \\\\\n &+ c\n\n < d }"
    assert [(line, claim.split("  ")[0]) for line, claim in links(text)] == [
        (4, "a <= b + c"),
        (7, "b + c < d"),
    ]


def test_rows_and_columns_that_are_statements_of_their_own(links):
    text = r"\begin{align} a &\le b & c &\le d+1 \\ -x &\le y, \quad\text{and}\quad u^2 \ge v \end{align}"
    assert claims(links, text) == ["a <= b", "c <= d + 1", "-x <= y", "u**2 >= v"]


def test_what_is_not_read_is_listed_and_the_rest_goes_on(links):
    found = links("\\[ \\foo \\le 1 \\le 2 \\]\n\\[ A \\subset B \\]\n\\[ x \\le\n\n\\[ 2 \\le 3 \\]")
    assert found == [
        (1, r"unknown LaTeX command \foo"),
        (1, "1 <= 2"),
        (2, r"the sign \subset is not one that is checked"),
        (3, "the display is never closed"),
        (5, "2 <= 3"),
    ]


def test_directives_reach_to_the_end_of_their_scope_and_into_the_proof(links):
    text = r"""% symbounds: given a > 0
    \section{One}
    % symbounds: given b > 0
    \begin{lemma}\label{first}
    % symbounds: given c > 0
    \end{lemma} \begin{remark} \[ abc < 1 \] \end{remark}
    \begin{proof} \[ abc < 2 \] \end{proof}
    \subsection{More} \[ abc < 3 \]
    \section{Two} \[ abc < 4 \]
    \begin{proof}[Proof of Lemma~\ref{first}] \[ abc < 5 \] \end{proof}"""
    assert [claim.split("for ")[1].replace(" > 0", "") for _, claim in links(text)] == [
        "a, b",
        "a, b, c",
        "a, b",
        "a",
        "a, b, c",
    ]


def test_definitions_shadow_and_assume_and_skip_take_one_item(links):
    text = r"""% symbounds: given t > 0
    \[ U = t \] \[ U = 2t \]
    % symbounds: skip
    \[ 1 = 2 \]
    % symbounds: assume
    \begin{align} U &\le 1 \\ &\le 3t \end{align} \[ U < 4 \]"""
    assert [claim for _, claim in links(text)] == [
        "1 <= 3*t  for t > 0, 2*t <= 1",
        "U < 4  for U = 2*t, t > 0, 2*t <= 1",
    ]


def test_included_files_and_a_package_beside_the_manuscript(write):
    write(r"\newcommand{\two}{2}", "mine.sty")
    write("\n\\[ 1 < \\two \\]", "parts/one.tex")
    (check,) = read_manuscript(write(r"\usepackage{amsmath,mine}\input{parts/one}")).checks.values()
    assert (check.id, check.line, check.file[-7:]) == ("one.line2", 2, "one.tex")
    assert str(check.test.link.relation) == "1 < 2"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\\def\\a{\\a}\n\\[ \\a \\]", r"paper.tex:2: the macro \\a expands for ever"),
        (r"\def\a{x\b}\def\b{\a\a} \a", "expands for ever"),
        (r"\newcommand{\a}[1]{\a{#1#1}} \a{x}", "expands for ever"),
        (r"\newenvironment{e}{\begin{e}}{} \begin{e}", "expands for ever"),
        (r"\input{paper}", "paper.tex:1: .*paper.tex includes itself"),
        ("\n\\include{absent}", "paper.tex:2: cannot find 'absent'"),
        ("% symbounds: gvien x > 0", "paper.tex:1: unknown directive 'gvien'; did you mean 'given'"),
        ("% symbounds: given x >", "paper.tex:1: an operand is missing"),
        ("% symbounds: let x = x + 1", "refers to itself"),
        ("% symbounds: assume x > 0", "for a formula write given"),
        ("% symbounds: as n", "expected a limit"),
    ],
)
def test_bad_input_is_named(write, text, message):
    with pytest.raises(InputError, match=message):
        read_manuscript(write(text))


def test_a_second_statement_is_not_taken_for_a_condition(links):
    text = r"\[ \frac{1}{x} \le 2, \quad c \le 3 \] \[ x^2 \le 2, \quad x \le e^x \]"
    text += r"\[ x^2 \le 2, \quad x \le 1 \]"
    assert claims(links, text) == ["1/x <= 2", "c <= 3", "x**2 <= 2", "x <= e**x", "x**2 <= 2"]


def test_plain_words_in_a_directive(links):
    text = "% symbounds: given $x > 0$ and y \\in (0, 1] \\text{ and } z > 1\n\\[ xy \\le z \\]"
    assert links(text) == [(2, "x*y <= z  for x > 0, 0 < y, y <= 1, z > 1")]


@pytest.mark.parametrize("body", [r"\footnote{\a}", r"\input{\a}", "% symbounds: given \\a\n"])
def test_a_macro_that_nests_for_ever_is_refused(write, body):
    with pytest.raises(InputError, match="nested too deeply"):
        read_manuscript(write(rf"\def\a{{{body}}}\a"))
