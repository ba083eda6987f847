"""The forward plot and its companions."""
