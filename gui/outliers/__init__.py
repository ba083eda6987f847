"""Outliers, added-variable t, the fan plot and the verdict."""
