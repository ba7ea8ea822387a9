"""A squared-error line search told as worked steps, for a typed r and h and for a stage alike."""

from collections.abc import Sequence
from fractions import Fraction

from gbgui.core.losses.solvers import Outcome
from gbgui.lessons.expressions import (
    HALF,
    Expression,
    Minus,
    Quotient,
    Square,
    Value,
    long_sum,
    long_vector,
    minus,
    plus,
    shown_places,
    times,
)
from gbgui.lessons.line_search import LineSearch, leaf_members, search_line
from gbgui.lessons.steps import Equation, Heading, Step, Working, aside, chain, fold, say, warn

# Below this share of the loss, a gain found by subtracting two floats is mostly rounding error.
_SMALLEST_CHECKED_GAIN = 1e-5
WHY_ONE = aside("γ* is 1 because leaf means are already the least-squares fit to r, so A = B.")


def line_search_working(
    r: Sequence[Value], h: Sequence[Value], nu: Value = Fraction(1), leaves: Sequence[str] | None = None
) -> Working:
    """With `leaves` (a label for each row), h must be `leaf_means(r, leaves)`, and the means are worked."""
    search = search_line(r, h, nu)
    steps: list[Step] = [] if leaves is None else [Heading("The leaf means"), *_leaf_steps(r, h, leaves)]
    steps += [Heading("Two sums"), *sum_steps(search), Heading("The best step"), *best_step(search)]
    if search.moves and leaves is not None:
        steps.append(WHY_ONE)
    if len(r) > 1 and len(set(h)) == 1 and h[0]:
        steps += _constant_direction_steps(r, h[0])
    if search.moves:
        steps += [Heading("The shrunken step"), *shrunken_steps(search)] if nu != 1 else []
        steps += [Heading("What γ* leaves, and two checks"), *check_steps(search)]
    return Working("Line search", (*steps, Heading("The reasoning"), *derivations(search)))


def sum_steps(search: LineSearch) -> list[Step]:
    products = long_sum((times(entry.w, entry.r, entry.h) for entry in search.shown), search.count)
    squares = long_sum((times(entry.w, Square(entry.h)) for entry in search.shown), search.count)
    total = sigma(search.weighted)
    return [chain("A", f"{total}rᵢhᵢ", products, search.A), chain("B", f"{total}hᵢ²", squares, search.B)]


def best_step(search: LineSearch) -> list[Step]:
    """γ*, or why there is none."""
    if search.outcome is Outcome.ZERO_DIRECTION or search.gamma is None:
        cause = "h is 0 to within rounding error" if search.B else "h is 0 in every row, so B = 0"
        return [warn(f"No direction: {cause}. L(γ) is flat, γ* = A/B is undefined, and F stays as it is.")]
    ratio = (Quotient("A", "B"), Quotient(search.A, search.B), search.gamma)
    if search.moves:
        return [chain("γ*", *ratio), _parabola(search)]
    cause = (
        "Uphill: A < 0, so L(γ) rises from γ = 0 and is least at a negative γ. The direction −h would help"
        if search.A
        else "Not downhill: A = 0, so h is at right angles to r and L(γ) is already least at γ = 0"
    )
    rejected = warn(f"{cause}. No positive step lowers the loss, so h is rejected and F stays as it is.")
    return [chain(*ratio), _parabola(search), rejected]


def check_steps(search: LineSearch, summed: bool = True) -> list[Step]:
    """What γ* leaves, and two checks on it. Only losses that were `summed` row by row can check the gain."""
    gamma, total = search.best_step, sigma(search.weighted)
    products = (times(entry.w, entry.after(gamma), entry.h) for entry in search.shown)
    gain = search.A * search.A / search.B / 2
    fall = search.loss_before - search.least_loss
    steps: list[Step] = [
        _remainder(search, "γ*", gamma),
        _direct_loss(search, "L(0)", 0, search.loss_before),
        _direct_loss(search, "L(γ*)", gamma, search.least_loss),
    ]
    formula = (Quotient("A²", times(2, "B")), Quotient(Square(search.A), times(2, search.B)), gain)
    if not summed or (isinstance(gain, float) and gain < _SMALLEST_CHECKED_GAIN * search.loss_before):
        steps.append(chain("L(0) − L(γ*)", *formula, label="Gain"))
    else:
        difference = minus(search.loss_before, search.least_loss)
        steps += [chain("L(0) − L(γ*)", difference, fall, label="Gain"), chain(*formula, label="Check")]
    perpendicular = long_sum(products, search.count)
    return [*steps, chain(f"{total}(rᵢ − γ*hᵢ)hᵢ", perpendicular, search.overlap, label="Right angle")]


def gain_share(nu: Value) -> Equation:
    return chain("ν(2 − ν)", times(nu, minus(2, nu)), nu * (2 - nu), label="Share of the possible gain")


def derivations(search: LineSearch) -> list[Step]:
    total = sigma(search.weighted)
    minimum = fold(
        "Why γ* = A/B",
        chain("L(γ)", f"½{total}(rᵢ − γhᵢ)²", "L(0) − γA + ½γ²B"),
        say("This is a parabola that opens upwards when B > 0, so it is least where its slope is 0."),
        chain(Quotient("dL", "dγ"), "−A + γB = 0 ⇒ γ*", Quotient("A", "B")),
        chain("L(0) − L(γ*)", "γ*A − ½(γ*)²B", Quotient("A²", times(2, "B"))),
        say("A slope of 0 also says that r − γ*h is at right angles to h: γ*h is the projection of r on h."),
    )
    return [why_downhill(search.A, "r", search.weighted), minimum]


def why_downhill(A: Value, gradient: str, weighted: bool) -> Step:
    total = sigma(weighted)
    return fold(
        "Why h must point downhill",
        chain("L(F + γh) ≈ L(F) + γ∇L·h", label="For a small step"),
        chain("∇L·h", f"−{total}{gradient}ᵢhᵢ", "−A", -A),
        say("A small positive step lowers the loss only when ∇L·h is negative, that is when A > 0."),
        say(
            f"The steepest choice is h = {gradient}, the negative gradient itself: "
            "then ∇L·h = −‖∇L‖², which is never positive. A tree is the nearest thing to it that also gives "
            "a value for new rows." + (" The dot product and the length are weighted." if weighted else "")
        ),
    )


def sigma(weighted: bool) -> str:
    return "Σwᵢ" if weighted else "Σ"


def _parabola(search: LineSearch) -> Equation:
    slope = Minus(times(search.A, "γ")) if search.A > 0 else times(-search.A, "γ")
    return chain("L(γ)", plus(search.loss_before, slope, times(search.B / 2, "γ²")))


def _remainder(search: LineSearch, name: str, step: Value) -> Equation:
    r = long_vector((entry.r for entry in search.shown), search.count)
    h = long_vector((entry.h for entry in search.shown), search.count)
    after = long_vector((entry.after(step) for entry in search.shown), search.count)
    return chain(f"r − {name}h", minus(r, times(step, h)), after)


def _direct_loss(search: LineSearch, name: str, step: Value, loss: Value) -> Equation:
    squares = long_sum((times(entry.w, Square(entry.after(step))) for entry in search.shown), search.count)
    return chain(name, times(HALF, squares), loss)


def shrunken_steps(search: LineSearch) -> list[Step]:
    return [
        chain("νγ*", times(search.nu, search.best_step), search.step),
        _remainder(search, "νγ*", search.step),
        _direct_loss(search, "L(νγ*)", search.step, search.loss_after),
        gain_share(search.nu),
    ]


def _leaf_steps(r: Sequence[Value], h: Sequence[Value], leaves: Sequence[str]) -> list[Step]:
    steps: list[Step] = [
        chain(
            "h",
            Quotient(_total([r[row] for row in rows]), len(rows)),
            h[rows[0]],
            label=f"Leaf {name}",
        )
        for name, rows in leaf_members(leaves).items()
    ]
    return [*steps, chain("h", long_vector((h[row] for row in shown_places(len(h))), len(h)))]


def _constant_direction_steps(r: Sequence[Value], level: Value) -> list[Step]:
    total = sum(r, Fraction(0))
    shortcut = Quotient(total, times(len(r), level))
    return [
        say("h is the same number c in all n rows, so only Σr matters: any r with that sum gives this A/B."),
        chain("Σrᵢ", _total(r), total),
        chain(
            Quotient("A", "B"),
            Quotient("cΣrᵢ", times("n", "c²")),
            Quotient("Σrᵢ", times("n", "c")),
            shortcut,
            total / len(r) / level,
        ),
    ]


def _total(values: Sequence[Value]) -> Expression:
    return long_sum((values[place] for place in shown_places(len(values))), len(values))
