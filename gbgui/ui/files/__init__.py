"""Opening, importing, saving and recovering documents."""
