"""What each symbol on screen means."""

SYMBOLS = {
    "y": "The target: the value to be predicted in each row.",
    "F": "The model's score for each row. F₀ is the starting constant, and Fₘ the score after stage m.",
    "n": "The number of rows summed.",
    "w": "A row's weight.",
    "K": "The number of classes. A row has a score Fₖ for each, and a probability pₖ = exp(Fₖ)/Z.",
    "Z": "The sum of exp(Fₖ) over a row's K scores.",
    "E": "A row's exposure.",
    "c": "A constant score for every row.",
    "p": "A probability: 1/(1 + exp(−F)), with 2F under exponential loss. Under Tweedie loss, the power.",
    "μ": "The expected value, exposure × exp(F), under Poisson, gamma and Tweedie loss.",
    "ℓ": "The loss of one row.",
    "L": "The loss summed over the rows. L(γ) is the loss after a step of size γ along h.",
    "r": "The residual y − F.",
    "g": "The negative gradient −∂ℓ/∂F, or pseudo-residual. Under squared error it is r.",
    "h": "The direction: a tree fitted to g, giving each row the mean of g in its leaf, or AdaBoost's vote. "
    "A trained model's is its leaf value ÷ ν.",
    "Rⱼ": "The region of leaf j.",
    "A": "The sum of g × h. The slope of L(γ) at 0 is −A, so h points downhill when A > 0.",
    "B": "The sum of h².",
    "γ": "Gamma: a step size along h.",
    "γ*": "Gamma star: the step along h with the least loss. Under squared error it is A/B.",
    "γⱼ": "The step of leaf j, when each leaf has its own.",
    "ν": "Nu, the shrinkage or learning rate: the share of the step that is taken.",
    "ℓ″": "The curvature ∂²ℓ/∂F² of one row's loss, or Hessian. Under squared error it is 1.",
    "G": "The sum of g over a node's rows.",
    "H": "The sum of the curvatures of a node's rows, or cover.",
    "S": "A node's similarity score, G²/(H + λ). A split gains the S of its two sides, less the node's own.",
    "λ": "Lambda, the second-order rule's penalty. It is added to H, and so shortens the step G/(H + λ).",
    "δ": "Delta: the residual at which Huber loss turns from a parabola into a line.",
    "α": "Alpha: the quantile that quantile loss aims at. Under AdaBoost, a tree's say in the vote, 2νγ*.",
    "D": "AdaBoost's weight of a row: its share of the loss.",
    "ε": "Epsilon: the share of AdaBoost's weight that is in the rows which the tree misclassifies.",
    "t": "A multiple of the stage's whole update, so that t = 1 is the step taken. t* has the least loss.",
}
ISLR_SYMBOLS = {
    "f̂": "ISLR's name for the model's prediction, F.",
    "f̂ᵇ": "ISLR's name for tree b, which is h.",
    "λ": "Lambda: ISLR's name for the shrinkage, ν.",
    "b": "The number of the tree, or stage.",
    "B": "The number of trees.",
    "d": "The most splits in a tree.",
}


def defined(*symbols: str) -> str:
    """A line for each symbol, with its meaning."""
    return "\n".join(f"{symbol}   {SYMBOLS[symbol]}" for symbol in symbols)
