"""The test of rows. `outlier_test` runs it, `rule` reads its curve, and `search_trace` feeds its plots."""
