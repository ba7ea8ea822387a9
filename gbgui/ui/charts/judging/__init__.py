"""Pictures of how good a model is, on unseen rows beside the training rows."""
