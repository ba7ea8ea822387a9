"""Problems on one line search, which open in the lab."""

from collections.abc import Sequence
from fractions import Fraction

from gbgui.document.document import Lab
from gbgui.lessons.expressions import Quotient, Square, Vector, times
from gbgui.lessons.line_search import search_line
from gbgui.lessons.line_search_steps import best_step, shrunken_steps, sum_steps, why_downhill
from gbgui.lessons.mistakes import common_mistakes
from gbgui.lessons.practice.dice import Dice
from gbgui.lessons.practice.exercise import Blank, Exercise, Slip
from gbgui.lessons.steps import Step, chain, say
from gbgui.lessons.typed import vector_text

Numbers = tuple[Fraction, ...]
SQUARED_ERROR = "The loss is squared error, L = ½Σ(y − F)²."
_SHRINKAGES = (Fraction(1, 2), Fraction(1, 4), Fraction(1, 5), Fraction(1, 10))
_NO_HALF = ("The ½ left out", "The loss is half of the sum of squares.")
_SLOPE = ("A taken for the slope", "The slope of L(γ) at 0 is −A, so the loss falls when A is positive.")


def best_step_exercise(dice: Dice) -> Exercise:
    r, h = _downhill_pair(dice)
    nu = dice.pick(_SHRINKAGES)
    search = search_line(r, h)
    A, B = _sums(r, h)
    return Exercise(
        given=(*_given(r, h), chain("ν", float(nu))),
        question="Find γ*, the step along h that makes the loss least.",
        blanks=(Blank("γ*", A / B),),
        hint="Write L(γ) = ½Σ(rᵢ − γhᵢ)² and set its slope to 0. Only two sums are needed: Σrᵢhᵢ and Σhᵢ².",
        steps=(*sum_steps(search), *best_step(search), say("ν plays no part until the update.")),
        candidate_slips=(
            *_step_slips(r, h, nu),
            Slip("Divided by Σr²", "The bottom of the fraction is Σhᵢ², not Σrᵢ².", (A / _sums(r, r)[0],)),
        ),
        opens=_lab(r, h, nu),
    )


def reduction_exercise(dice: Dice) -> Exercise:
    r, h = _downhill_pair(dice)
    A, B = _sums(r, h)
    search, gain = search_line(r, h), A * A / B / 2
    return Exercise(
        given=_given(r, h),
        question="By how much does the loss fall with the best step along h?",
        blanks=(Blank("L(0) − L(γ*)", gain),),
        hint="With A = Σrᵢhᵢ and B = Σhᵢ², L(γ) = L(0) − γA + ½γ²B. Put in the best γ.",
        steps=(
            *sum_steps(search),
            *best_step(search),
            chain("L(0) − L(γ*)", Quotient("A²", "2B"), Quotient(Square(A), times(2, B)), gain),
        ),
        candidate_slips=(
            Slip(*_NO_HALF, (2 * gain,)),
            Slip("The loss that remains", "That is L(γ*). Take it from L(0).", (_loss(r, h, A / B),)),
            Slip("The step, not the fall", "That is γ* = A/B. The loss falls by A²/2B.", (A / B,)),
            Slip("A not squared", "The fall is ½γ*A, which has A in it twice.", (A / B / 2,)),
            Slip("Subtracted backwards", "A fall is the old loss less the new one.", (-gain,)),
        ),
        opens=_lab(r, h),
    )


def shrunken_exercise(dice: Dice) -> Exercise:
    while True:
        r, h = _downhill_pair(dice)
        nu = dice.pick(_SHRINKAGES)
        A, B = _sums(r, h)
        if 10 % (nu * A / B).denominator == 0:
            break
    step = nu * A / B
    loss, before = _loss(r, h, step), _loss(r, h, Fraction(0))
    search = search_line(r, h, nu)
    return Exercise(
        given=(*_given(r, h), chain("ν", float(nu))),
        question="What is the loss after the update F ← F + νγ*h?",
        blanks=(Blank("L(νγ*)", loss),),
        hint="Find γ* without ν first. The new residuals are then r − νγ*h.",
        steps=(*sum_steps(search), *best_step(search), *shrunken_steps(search)),
        candidate_slips=(
            Slip(*_NO_HALF, (2 * loss,)),
            Slip("No shrinkage", "That is L(γ*). The update goes only νγ* along h.", (_loss(r, h, A / B),)),
            Slip("No line search", "That is a step of ν alone. The step is ν times γ*.", (_loss(r, h, nu),)),
            Slip("ν applied twice", "γ* = A/B holds no ν. Only the update does.", (_loss(r, h, nu * step),)),
            Slip("Step added to r", "F rises by νγ*h, so r = y − F falls by it.", (_loss(r, h, -step),)),
            Slip("The fall, not the loss", "That is L(0) − L(νγ*).", (before - loss,)),
            Slip(
                "The gain shrunk by ν",
                "L(γ) is a parabola, so a shrunken step keeps ν(2 − ν) of the gain, which is more than ν.",
                (before - nu * A * A / B / 2,),
            ),
        ),
        opens=_lab(r, h, nu),
    )


def constant_exercise(dice: Dice) -> Exercise:
    while True:
        count, level = dice.pick((3, 4, 5, 6, 8)), Fraction(dice.pick((-3, -2, 2, 3, 4, 5)))
        r = dice.vector(count, -6, 6)
        total = sum(r, Fraction(0))
        gamma = total / count / level
        if gamma > 0 and 20 % gamma.denominator == 0:
            break
    h = (level,) * count
    A, B = _sums(r, h)
    return Exercise(
        given=(
            say(f"{SQUARED_ERROR} There are {count} rows. Of their residuals, only the sum is known."),
            chain("Σrᵢ", total),
            chain("h", Vector(h)),
        ),
        question="Find γ*, the step along h that makes the loss least.",
        blanks=(Blank("γ*", gamma),),
        hint="When every hᵢ is the same number, it comes out of the sum Σrᵢhᵢ as a factor.",
        steps=(
            chain("A", "Σrᵢhᵢ", "cΣrᵢ", times(level, total), A, label="With every hᵢ equal to c"),
            chain("B", "Σhᵢ²", "nc²", times(count, Square(level)), B),
            chain("γ*", Quotient("A", "B"), Quotient(A, B), gamma),
            say("The step γ*c is the mean residual. Any residuals with this sum give the same γ*."),
        ),
        candidate_slips=(
            *_step_slips(r, h),
            Slip("The mean residual", "That is γ*c, the change in F. Divide it by c.", (total / count,)),
            Slip("The rows not counted", "B = Σhᵢ² holds c² once for every row.", (total / level,)),
        ),
        opens=_lab(r, h),
    )


def downhill_exercise(dice: Dice) -> Exercise:
    sign = dice.pick((1, 1, -1, -1, 0))
    while True:
        r, h = _pair(dice)
        A, _ = _sums(r, h)
        if (A > 0) - (A < 0) == sign:
            break
    search, product = search_line(r, h), sum(r, Fraction(0)) * sum(h)
    verdict = (
        [say("A > 0, so the slope −A is negative: h points downhill.")] if A > 0 else best_step(search)[-1:]
    )
    level = (
        "A level start taken for downhill",
        "With A = 0 the loss is least at γ = 0, so any step raises it.",
    )
    return Exercise(
        given=_given(r, h),
        question="Find A = Σrᵢhᵢ. Does a small positive step along h lower the loss?",
        blanks=(Blank("A", A), Blank("Downhill", A > 0)),
        hint="The gradient of the loss is −r, so its slope along h is the dot product of −r and h.",
        steps=(sum_steps(search)[0], *verdict, why_downhill(A, "r", weighted=False)),
        candidate_slips=(
            Slip("Residual reversed", "−r is the gradient. A uses r itself.", (-A, A < 0)),
            Slip("Added, then multiplied", "Multiply row by row, and then add.", (product, product > 0)),
            Slip(*(_SLOPE if A else level), (A, A <= 0)),
        ),
        opens=_lab(r, h),
    )


def _pair(dice: Dice) -> tuple[Numbers, Numbers]:
    while True:
        length = dice.whole(3, 4)
        r, h = dice.vector(length, -5, 6), dice.vector(length, -3, 3)
        if len(set(h)) > 1 and h.count(0) < 2 and r.count(0) < 2:
            return r, h


def _downhill_pair(dice: Dice) -> tuple[Numbers, Numbers]:
    """γ* is a short decimal other than 1, and some loss remains after it."""
    while True:
        r, h = _pair(dice)
        A, B = _sums(r, h)
        if A > 0 and A != B and (A / B).denominator in (1, 2, 4, 5, 10) and _loss(r, h, A / B):
            return r, h


def _sums(r: Numbers, h: Numbers) -> tuple[Fraction, Fraction]:
    search = search_line(r, h)
    return Fraction(search.A), Fraction(search.B)


def _loss(r: Numbers, h: Numbers, step: Fraction) -> Fraction:
    return Fraction(search_line(r, h).loss_at(step))


def _given(r: Numbers, h: Numbers) -> tuple[Step, ...]:
    introduction = say(f"{SQUARED_ERROR} A model has the residuals r = y − F, and may move along h.")
    return introduction, chain("r", Vector(r)), chain("h", Vector(h))


def _step_slips(r: Numbers, h: Numbers, nu: Fraction = Fraction(1)) -> Sequence[Slip]:
    A, B = _sums(r, h)
    known = [
        Slip(mistake.title, mistake.why, (Fraction(mistake.gamma),))
        for mistake in common_mistakes(r, h, nu)
        if mistake.gamma is not None
    ]
    return [*known, Slip("The fraction upside down", "γ* is A/B, with Σrᵢhᵢ on top.", (B / A,))]


def _lab(r: Numbers, h: Numbers, nu: Fraction = Fraction(1)) -> Lab:
    return Lab(r=vector_text(r), h=vector_text(h), nu=float(nu))
