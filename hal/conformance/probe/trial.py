"""One case on the probed PC: the same result as on the HAL, and the case as that PC answered it."""

from hal.conformance.probe import equipment
from hal.conformance.probe.remote import Hang, Remote
from hal.conformance.report import Result
from hal.conformance.runner import first_difference, first_mismatch
from hal.conformance.vectors import Case

_LATE_SECONDS = (0.0003, 0.001, 0.003)


def run_case(
    remote: Remote, found: equipment.ProbedHardware, case: Case
) -> tuple[Result, Case | None]:
    """Only for a case that guard.py lets through. One that hangs has no answers."""
    setup = equipment.before(case.ops, found)
    try:
        answered = case._replace(ops=tuple(remote.run([*setup, *case.ops])[len(setup) :]))
    except Hang as hang:
        place = hang.place - len(setup)
        where = f"op {place}, {case.ops[place][0]}" if place >= 0 else "setting the PC up"
        outcome: tuple[Result, Case | None] = Result(case, f"{where}: hung, and was stopped"), None
    else:
        mismatch = first_difference(case, answered)
        if mismatch and _needs_exact_waits(case):
            mismatch += " (it needs exact waits, which a slow or busy PC can miss)"
        outcome = Result(case, mismatch), answered
    if tidying := equipment.after(case.ops, found):
        remote.run(tidying)
    return outcome


def _needs_exact_waits(case: Case) -> bool:
    """Whether the HAL passes the case, but not when each wait is a little late."""
    if not any(op[0] == "wait" for op in case.ops) or first_mismatch(case):
        return False
    for late in _LATE_SECONDS:
        ops = tuple(("wait", op[1] + late) if op[0] == "wait" else op for op in case.ops)
        if first_mismatch(case._replace(ops=ops)):
            return True
    return False
