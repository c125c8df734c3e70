import copy
import json
import random
import subprocess
import sys
from pathlib import Path

import pytest
import second_opinion as opinion

import exactdp as xd
from exactdp.kernel.axes import Range
from exactdp.kernel.certificate import VERSION
from exactdp.kernel.proof import goals_of
from exactdp.kernel.rules import RULES

STORED = sorted((Path(__file__).parent / "stored").glob("*.json"))
TIGHT = [
    ("log(1 + x) <= x", {"x": "(-1, oo)"}),
    ("(1 + x)*log(1 + x) - x >= x^2/(2 + 2*x/3)", {"x": "[0, oo)"}),
    ("exp(s*x) <= cosh(s) + x*sinh(s)", {"x": "[-1, 1]", "s": "(-oo, oo)"}),
    ("(1 + x/n)^n <= exp(x)", {"x": "[0, oo)", "n": "int [1, oo)"}),
    ("abs(x*exp(-x^2)) < 0.429", {"x": "[-2, 2]"}),
]


def slots(data):
    for key, item in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(item, dict | list):
            yield from slots(item)


def mutated(certificate, rng):
    data = copy.deepcopy(certificate)
    holder, key = rng.choice(list(slots(data)))
    old = holder[key]
    if rng.random() < 0.15:
        del holder[key]
    elif isinstance(old, bool):
        holder[key] = not old
    elif isinstance(old, int):
        holder[key] = rng.choice([old - 1, old + 1, rng.randrange(old + 2)])
    elif isinstance(old, str) and old[:1] in "-0123456789":
        holder[key] = rng.choice(["0", "1", "-1", "2", "1/2", "9/10", "11/10", old + "0"])
    elif isinstance(old, str):
        holder[key] = rng.choice(
            ["<", ">", ">=", "==", "low", "high", "add", "mul", "neg", "exp", "x", "reals", *RULES]
        )
    else:
        holder[key] = rng.choice([None, [], {}, 0, "x", 1e400, [old], -(10**30)])
    return data


@pytest.mark.parametrize(("claim", "over"), TIGHT)
def test_a_mutated_certificate_is_rejected_or_still_proves_something_true(claim, over):
    certificate = xd.check(claim, over).certificate
    rng, rejected = random.Random(claim), 0
    for _ in range(250):
        try:
            verdict = xd.verify(mutated(certificate, rng))
        except xd.ExactDPError:
            rejected += 1
            continue
        statement = verdict._finding.statement
        rational = all(
            isinstance(axis, Range) and all(e is None or e.op == "num" for e in (axis.lo, axis.hi))
            for _, axis in statement.axes
        )
        if rational and (verdict.claim, verdict.domain) != (claim, over):
            for goal in goals_of(statement):
                assert opinion.counterexample(rng, goal.region, goal.condition, 15) is None
    assert rejected > 125


def test_a_proof_does_not_carry_over_to_a_stronger_claim_or_a_larger_domain():
    proof = xd.check("exp(x) <= 1 + x + x^2", {"x": "[0, 1]"}).certificate
    strict = copy.deepcopy(proof)
    strict["claim"]["relations"] = ["<"]
    wider = copy.deepcopy(proof)
    wider["over"][0][1]["reals"][1] = None
    without_proof = {key: value for key, value in proof.items() if key != "proofs"}
    for forged in (strict, wider, without_proof, proof | {"status": "refuted"}):
        with pytest.raises(xd.ExactDPError, match="does not check"):
            xd.verify(forged)


def test_a_witness_must_lie_in_the_domain():
    forged = xd.check("x < 1", {"x": "[0, 1]"}).certificate
    forged["over"][0][1]["open"][1] = True
    with pytest.raises(xd.ExactDPError, match="outside the domain"):
        xd.verify(forged)


def test_a_grid_certificate_is_replayed_at_every_point():
    forged = xd.check("abs(3*x - 1) > 0", {"x": "grid(0, 1, 101)"}).certificate
    forged["over"][0][1]["count"] = 100
    with pytest.raises(xd.ExactDPError, match="every point"):
        xd.verify(forged)


def test_truncated_and_foreign_files_get_a_clear_error():
    text = json.dumps(xd.check("x^2 >= 0", {"x": "[-1, 1]"}).certificate)
    for bad in [text[:cut] for cut in range(0, len(text), 7)] + [
        "[" * 10**5,
        b"\xff\xfe\x00",
        None,
        3,
    ]:
        with pytest.raises(xd.ExactDPError, match="certificate"):
            xd.verify(bad)
    with pytest.raises(xd.ExactDPError, match="version"):
        xd.verify(json.loads(text) | {"version": VERSION + 1})


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_certificates_stored_by_a_release_still_check(path):
    assert xd.verify(path.read_bytes()).status == json.loads(path.read_text())["status"]


def test_the_stored_certificates_use_every_rule():
    steps = [step for path in STORED for step in json.loads(path.read_text()).get("steps", [])]
    assert {step["rule"] for step in steps} == set(RULES)


def test_replay_imports_neither_sympy_nor_mpmath_nor_the_search():
    script = (
        "import sys; from exactdp.cli import main\n"
        "for path in sys.argv[1:]: main(['verify', path, '--explain'])\n"
        "print([m for m in ('sympy', 'mpmath', 'numpy', 'exactdp.search') if m in sys.modules])"
    )
    run = subprocess.run([sys.executable, "-c", script, *STORED], capture_output=True, text=True)
    assert run.stdout.endswith("\n[]\n"), run.stderr
    assert "refuted " in run.stdout


def test_a_variable_cannot_pass_for_the_constant_of_its_name():
    forged = json.dumps(xd.check("e > 2", {"x": "[0, 1]"}).certificate).replace('"x"', '"e"')
    with pytest.raises(xd.ExactDPError, match="both the constant and a variable"):
        xd.verify(forged)
