"""How sure the recommendation is: held-out errors, resamples, and the rows that it rests on."""
