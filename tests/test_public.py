import doctest
import inspect
import math
from contextlib import suppress

import numpy as np
import pytest

import symbounds as sb
from symbounds import testing, voting

PUBLIC = {name: getattr(module, name) for module in (voting, testing, sb) for name in module.__all__}
EXAMPLES = [name for name, each in PUBLIC.items() if ">>>" in (each.__doc__ or "")]


def test_each_public_name_has_help():
    assert [name for name, each in PUBLIC.items() if not each.__doc__] == []


def test_each_public_function_and_top_level_name_has_an_example():
    functions = {name for name, each in PUBLIC.items() if inspect.isfunction(each)}
    assert functions.union(sb.__all__) - set(EXAMPLES) == set()


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_example_in_the_help_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(inspect.getdoc(PUBLIC[name]), dict(PUBLIC), name, None, None)
    result = doctest.DocTestRunner().run(test)
    assert result.attempted
    assert not result.failed


def vote():
    return sb.Vote.from_arrays([[1], [-1]], [1], [1, -1], voting.fixed_class(2))


def paper():
    made = sb.Paper("note")
    made.section("lemma").cite("fact", "a fact", "a book")
    return made


# For each function, arguments that it accepts.
CALLS = {
    sb.audit: lambda: (paper(),),
    sb.Bound.define: lambda: ("a <= b",),
    sb.Argument.define: lambda: ("x < 1",),
    sb.derivation_of: lambda: ("jaeger2005.theorem2.repaired",),
    sb.evaluate: lambda: ("1 + 1",),
    sb.experiment: lambda: (lambda rng, trials: rng.random(trials), lambda x: x < 0.5, "1"),
    sb.have: lambda: ("x < 1",),
    sb.latex: lambda: ("x",),
    sb.lookup: lambda: ("jaeger2005.theorem2",),
    sb.optimize: lambda: ("x**2", "x"),
    sb.prove: lambda: ("x <= x + 1",),
    sb.read_claim: lambda: ("x < 1",),
    sb.simplify: lambda: ("x + x",),
    sb.simulate: lambda: ("lemma6", {"n": 10}),
    sb.solve: lambda: ("x <= 1", "x"),
    sb.Vote.from_arrays: lambda: ([[1], [-1]], [1], [1, -1]),
    testing.weight_vectors: lambda: (),
    voting.find_clusters: lambda: (vote(), 2),
    voting.jaeger_bound: lambda: (vote(), "theorem2"),
    voting.RBFNetwork: lambda: ([[0.0]], 1, [1]),
    voting.tree_class: lambda: (3,),
}


@pytest.mark.parametrize("function", CALLS, ids=lambda each: each.__qualname__)
def test_an_argument_of_the_wrong_type_raises_only_the_input_error(function, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    signature, good = inspect.signature(function), CALLS[function]()
    function(*good)
    for name, parameter in signature.parameters.items():
        if parameter.kind == parameter.VAR_KEYWORD:
            continue
        for wrong in (None, [None], -1, math.nan, "?", object(), np.arange(3)):
            call = signature.bind(*good)
            call.apply_defaults()
            call.arguments[name] = (wrong,) if parameter.kind == parameter.VAR_POSITIONAL else wrong
            with suppress(sb.InputError):
                function(*call.args, **call.kwargs)
                assert type(wrong) is not object or name in (
                    "name",
                    "title",
                    "citation",
                    "remark",
                    "functions",
                ), name
