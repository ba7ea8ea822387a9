"""Phase 4: the model beside the data."""
