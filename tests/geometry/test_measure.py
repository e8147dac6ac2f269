import json
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pytest

from symbounds import evaluate, measure
from symbounds.geometry import families

KEYS = ("fat", "packing", "covering", "rademacher", "gaussian", "pajor")
CUBE = families.cube(3).keys


@pytest.fixture
def cube(tmp_path):
    np.savetxt(tmp_path / "cube.csv", CUBE, delimiter=",", fmt="%d")
    return tmp_path / "cube.csv"


def test_the_fixed_keys(cli, cube):
    status, out, err = cli("measure", cube, "--eps", "1/2", "--p", "1", "--json")
    record = json.loads(out)
    assert (status, err) == (0, "")
    ends = {key: (record[key]["lower"], record[key]["upper"]) for key in KEYS}
    assert [ends[key] for key in ("fat", "packing", "covering", "pajor")] == [(3, 3), (4, 4), (2, 2), (2, 2)]
    assert ends["rademacher"] == pytest.approx((3 * 3**0.5 / 4,) * 2)
    assert record["packing"]["witness"]["rows"] == [0, 3, 5, 6]
    assert all(Decimal(record[key]["paper"]["upper"]) >= ends[key][1] for key in KEYS)
    lemma = evaluate("mendelson2001.lemma1.explicit", eps="1/2", p=1, D=4, digits=8)
    assert Decimal(record["pajor"]["paper"]["upper"]) == lemma.upper


def test_every_form_of_a_file_gives_one_result(cli, cube, tmp_path):
    np.save(tmp_path / "cube.npy", CUBE.astype(bool))
    np.savetxt(tmp_path / "turned.txt", CUBE.T)
    rows = (f"f{i};{a},0;{b},0;{c},0;seen" for i, (a, b, c) in enumerate(CUBE))
    (tmp_path / "sheet.csv").write_text("The cube\n\nname;x;y;z;remark\n" + "\n".join(rows))
    forms = [
        [cube],
        [tmp_path / "cube.npy"],
        [tmp_path / "turned.txt", "--transpose"],
        [tmp_path / "sheet.csv"],
    ]
    records = [json.loads(cli("measure", *form, "--eps", "0.5", "--json").out) for form in forms]
    assert "column 5 holds names or text, and is left out" in records[-1]["notes"]
    assert all(record | {"notes": 0} == records[0] | {"notes": 0} for record in records)


@pytest.mark.parametrize("p", [1, 2, "inf"])
@pytest.mark.parametrize("scale", [Decimal("0.01"), 1, 1000])
def test_the_papers_bounds_hold_at_any_range(scale, p):
    matrix = np.random.default_rng(0).integers(-2, 7, size=(12, 3)).astype(object) * scale
    found = measure(matrix, 3 * scale, p, with_rav=True, with_statistics=True, gelfand=1, timeout=2)
    stated = {name: bound.upper for name, bound in found.bounds.items() if bound.upper is not None}
    assert set(stated) == {*KEYS, "gelfand"} - ({"covering", "pajor"} if p == "inf" else set())
    assert all(found[name].lower <= upper for name, upper in stated.items())


def test_degenerate_classes():
    for matrix in ([[0]], [[1, 1], [1, 1]], [[0], [0.5], [1]]):
        found = measure(matrix, 5, with_rav=True, with_statistics=True, gelfand=0)
        assert [found[key].value for key in ("fat", "packing", "covering", "pajor", "rav")] == [0, 1, 1, 0, 0]
        assert "paper's bound" in str(found)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--eps", "0"], "eps must be positive"),
        (["--eps", "sqrt(2)"], "decimal or a fraction"),
        (["--eps", "0,5"], "error: "),
        (["--eps", "1", "--p", "0.5"], "p must be from 1"),
        (["--eps", "1", "--timeout", "nan"], "timeout"),
        (["--eps", "1", "--gelfand", "-1"], "codimension"),
        ([], "--eps"),
    ],
)
def test_bad_options_get_one_line(cli, cube, arguments, message):
    status, out, err = cli("measure", cube, *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1) and message in err


def test_bad_files_get_one_line(cli, tmp_path):
    (tmp_path / "cell.csv").write_text("1,2\n3,x\n")
    (tmp_path / "text.npy").write_text("1,2")
    np.save(tmp_path / "pickled.npy", np.array([[{}]]))
    np.save(tmp_path / "many.npy", np.arange(20_001)[:, None])
    faults = {"cell.csv": "row 2, column 2", "text.npy": "NumPy file", "pickled.npy": "NumPy file"}
    for name, message in (faults | {"many.npy": "up to 20,000", "none.npy": "cannot read"}).items():
        status, _, err = cli("measure", tmp_path / name, "--eps", "1")
        assert (status, err.count("\n")) == (2, 1) and message in err


def test_a_small_class_starts_no_compiler():
    matrix = np.random.default_rng(0).random((20, 10)).round(3).tolist()
    code = f"import sys, symbounds; symbounds.measure({matrix}, 0.25); sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
