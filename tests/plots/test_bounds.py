import json
import math

import pytest

from symbounds import InputError, plot
from symbounds.plots import new_figure, save_figure

LAW = {"t": 3, "G": "160*n", "margin_error": "delta**2"}


def test_minimum_and_crossings_are_where_they_belong():
    figure = plot(["1/x + x/4", "1 + x/10"], "x", "0.1:20", timeout=200)
    assert figure.curves.minima == (pytest.approx((2, 1)), None)
    roots = [(1 + sign * math.sqrt(0.4)) / 0.3 for sign in (-1, 1)]
    assert [x for x, _ in figure.curves.crossings] == pytest.approx(roots)
    assert "minimum 1 at 2" in figure.axes[0].get_legend().get_texts()[0].get_text()


def test_nothing_is_drawn_where_a_hypothesis_fails():
    curves = plot("jaeger2005.theorem2", "delta", (0.1, 2), {**LAW, "n": 10**6}, timeout=200).curves
    assert all(math.isnan(y) == (x > 1) for x, y in zip(curves.xs, curves.ys[0], strict=True))


def test_a_parameter_is_optimised_at_each_point():
    curves = plot("1/h + h/n", "n", (1, 10**4), given="h > 0", best="h", timeout=200).curves
    assert curves.ys[0] == pytest.approx([2 / math.sqrt(n) for n in curves.xs], rel=1e-3)


@pytest.mark.parametrize(("kind", "start"), [("pdf", b"%PDF"), ("svg", b"<?xml"), ("png", b"\x89PNG")])
def test_the_command_writes_each_format(cli, tmp_path, kind, start):
    path = tmp_path / f"figure.{kind}"
    outcome = cli(
        "plot",
        r"$\frac{a}{n}$",
        r"\sum_{i=1}^{2} i/\sqrt{n}",
        "a=30",
        "--over",
        "n=1:1e4",
        "--output",
        path,
        "--json",
    )
    assert json.loads(outcome.out)["crossings"] == [pytest.approx([100, 0.3])]
    assert path.read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a/n", "--over", "n=1:9"], "missing a value for a"),
        (["1/n", "b=1", "--over", "n=1:9"], "unknown parameter"),
        (["1/n", "--over", "n"], "give a range"),
        (["1/n", "--over", "n=9:1"], "smaller number"),
        (["log(-n)", "--over", "n=1:9"], "nothing has a value"),
        (
            ["jaeger2005.theorem2", "n=99", "t=3", "G=9", "margin_error=0", "--over", "delta=0.1:1"],
            "cannot vary",
        ),
    ],
)
def test_bad_input_leaves_the_file_alone(cli, tmp_path, arguments, message):
    (path := tmp_path / "figure.png").write_text(old := "Software\0Matplotlib")
    outcome = cli("plot", *arguments, "--output", path)
    assert (outcome.status, path.read_text()) == (2, old) and message in outcome.err


@pytest.mark.filterwarnings("error::RuntimeWarning", "error:Attempt to set")
@pytest.mark.parametrize(
    ("what", "span", "cut"),
    [
        (["exp(x)", "exp(-x)"], "1:2000", True),
        (["1e199*x", "-1e199*x"], "1:15", True),
        ("x", "1:1e200", False),
    ],
)
def test_huge_values_are_cut_off(what, span, cut, tmp_path):
    save_figure(figure := plot(what, "x", span), tmp_path / "huge.svg")
    assert ("cut off" in figure.axes[0].get_legend().get_texts()[0].get_text()) == cut


def test_nothing_but_huge_values():
    with pytest.raises(InputError, match="plot its logarithm"):
        plot("exp(x)", "x", "1000:2000")


@pytest.mark.parametrize("kind", ["pdf", "svg", "png"])
def test_a_figure_replaces_only_a_figure(kind, tmp_path):
    figure, path = new_figure()[0], tmp_path / f"paper.{kind}"
    save_figure(figure, path)
    save_figure(figure, path)
    path.write_bytes(paper := b"a paper that includes the figure\n" * 40 + path.read_bytes())
    with pytest.raises(InputError, match="would be lost"):
        save_figure(figure, path)
    assert path.read_bytes() == paper
