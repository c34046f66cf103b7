"""The error that a user's input can cause, and the limits on that input."""

MAX_FILE_BYTES = 200_000_000
MAX_ROWS = 500_000
MAX_SENTENCE_CHARACTERS = 2_000


class InputError(ValueError):
    """Bad input, as one line: ``InputError("hotel.csv, line 3: the cause")``."""

    def __init__(self, message: str) -> None:
        super().__init__(" ".join(message.splitlines()))
