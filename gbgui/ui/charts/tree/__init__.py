"""Phase 2: a tree, as a diagram and as an outline."""
