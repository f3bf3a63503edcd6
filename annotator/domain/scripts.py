"""Raised and lowered figures, as Unicode writes them. Each has one character, so offsets hold."""

_RAISED, _LOWERED, _FLAT = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎", "0123456789+-=()"

TO_RAISED = str.maketrans(_FLAT + "−–", _RAISED + "⁻⁻")
TO_LOWERED = str.maketrans(_FLAT + "−–", _LOWERED + "₋₋")
_TO_FLAT = str.maketrans(_RAISED + _LOWERED, 2 * _FLAT)


def flat(text: str) -> str:
    """With every figure on the line: "CO₂" as "CO2"."""
    return text if text.isascii() else text.translate(_TO_FLAT)
