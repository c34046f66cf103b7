"""The classifiers of chapter 2 and section 3.1 of the thesis."""
