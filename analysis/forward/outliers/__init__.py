"""The outlier test. `finding` runs it, `rule` reads its curve, and `course` is what its plots show."""
