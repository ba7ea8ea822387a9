"""What a prediction is of, in the table's own words."""

from gbgui.document.fitting import Prepared
from gbgui.text.bidi import isolated


def prediction_name(prepared: Prepared) -> str:
    """Such as "predicted price", "expected claims" or "P(default = Yes)"."""
    loss, target = prepared.recipe.loss, isolated(prepared.target.name)
    if loss.link.gives_probability and not prepared.classes:
        return f"P({target} = {_positive(prepared)})"
    return f"{'expected' if loss.link.takes_exposure else 'predicted'} {target}"


def probability_text(prepared: Prepared) -> str | None:
    """None when the prediction is no probability."""
    if prepared.classes or not prepared.recipe.loss.link.gives_probability:
        return None
    return f"the probability that {isolated(prepared.target.name)} is {_positive(prepared)}"


def _positive(prepared: Prepared) -> str:
    return isolated(prepared.positive or "1")
