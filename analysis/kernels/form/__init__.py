"""The kernels of the search for the form."""
