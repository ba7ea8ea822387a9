"""XGBoost's names for what gbgui shows."""

XGBOOST_NAMES = {
    "gamma, min_split_loss": "The least gain that survives pruning. It is not our γ, which is a step.",
    "lambda, reg_lambda": "The penalty λ.",
    "eta, learning_rate": "The shrinkage ν.",
    "min_child_weight": "The least cover: the least H in a leaf.",
    "max_depth": "Depth.",
    "n_estimators, num_boost_round": "Stages.",
    "base_score": "The prediction at F₀, such as a probability. Our F₀ is on the scale of its margin.",
    "margin": "The score F, plus the log of any exposure.",
    "gradient g, and its sum G": "Our −g and −G, so its leaf weight is written −G/(H + λ).",
    "hessian h": "The curvature ℓ″. It is not our h, which is the tree.",
    "cover": "H.",
    "gain, loss_chg": "The gain. Its paper halves this and subtracts gamma, and its program does neither.",
    "leaf weight w": "The step γⱼ. It is not our w, which is a row's weight.",
    "leaf, in a dumped tree": "The update νγⱼ.",
}
