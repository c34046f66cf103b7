"""One module per experiment: a seed and a profile in, tidy tables out."""
