"""The forward search and its robust start. Start at `forward_search` and `starts`."""
