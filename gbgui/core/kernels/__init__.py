"""All that numba compiles."""
