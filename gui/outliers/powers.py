"""Replacing the response by a power of itself."""

from dataclasses import replace

from analysis.model.powers import POWER_NAMES, powered
from gui.session import Session

APPLICABLE = {power: name for power, name in POWER_NAMES.items() if power != 1}


def takes_powers(session: Session) -> bool:
    return session.design is not None and bool(session.design.y.min() > 0)


def apply_power(session: Session, power: float) -> None:
    if design := session.design:
        response = powered(design.response, power, design.table)
        spec = replace(session.library, response=response, response_before="")
        session.document.edit("Transform the Response", model=spec)
        session.announced.emit(f"The response is now {response}. Undo takes that back.")
