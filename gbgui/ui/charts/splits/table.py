"""The columns of the table of candidate splits, under each rule."""

from gbgui.core.fit.step_rules import StepRule
from gbgui.text.digits import equation, show_number
from gbgui.ui.charts.splits.options import Option, Options

_SQUARES = {
    "squares": "The sum of squares about those two means, with no ½. The tree takes the least.",
    "gain": "How far the split lowers the sum of squares.",
}
_PLAIN = {"h if yes": "The mean on the left.", "h if no": "The mean on the right.", **_SQUARES}
_BY_RULE = {
    StepRule.SECOND_ORDER: {
        "S if yes": "The similarity score G²/(H + λ) on the left. Point at one for its G and H.",
        "S if no": "The similarity score G²/(H + λ) on the right. Point at one for its G and H.",
        "gain": "The two scores, less the node's own, with no ½. The tree takes the greatest.",
    },
    StepRule.ADABOOST: {
        "mean if yes": "The mean of y = ±1 on the left, by AdaBoost's weights. A leaf's h is its sign.",
        "mean if no": "The mean of y = ±1 on the right, by AdaBoost's weights. A leaf's h is its sign.",
        **_SQUARES,
        "squares": "The weighted squares about those two means, which is twice the weighted Gini impurity. "
        "The tree takes the least.",
    },
}


def headings(options: Options) -> dict[str, str]:
    """Each with its meaning."""
    return {"question": "Rows that answer yes go left.", **_BY_RULE.get(options.recipe.step, _PLAIN), "": ""}


def cells(options: Options, option: Option) -> list[tuple[str, str]]:
    """Each with its tooltip."""
    if options.penalties:
        sides = option.sums(options.penalties.l2)[:2]
        numbers = [(show_number(S), f"{equation('G', G)}, {equation('H', H)}") for G, H, S in sides]
    else:
        numbers = [(show_number(value), "") for value in (*option.means, option.error)]
    return [
        (option.question, option.question),
        *numbers,
        (show_number(option.gain), ""),
        (option.verdict, ""),
    ]
