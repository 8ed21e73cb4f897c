"""Users' text on a terminal."""


def printable(text: str) -> str:
    """Control characters become spaces, so that a posting cannot steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
