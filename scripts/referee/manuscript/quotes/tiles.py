"""Says where in a long text another may start, in time that does not grow with the text."""

from array import array

TILE = 12
_NONE = -1


class Tiles:
    """A text cut into tiles. Any stretch of twice their length holds a whole one.

    It is a chained hash table in two arrays, since a dict would take fifteen times the memory.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        tiles = len(text) // TILE + 1
        size = 2 * tiles + 1
        first = self._first = array("i", [_NONE]) * size
        following = self._following = array("i", [_NONE]) * tiles
        for at in reversed(range(0, len(text), TILE)):
            slot = hash(text[at : at + TILE]) % size
            following[at // TILE] = first[slot]
            first[slot] = at

    def starts(self, wanted: str, offsets: int, most: int) -> list[int]:
        """Where `wanted` would start, for up to `most` equal tiles at each of its first offsets."""
        text, first, following, size = self._text, self._first, self._following, len(self._first)
        starts = []
        for offset in range(offsets):
            piece = wanted[offset : offset + TILE]
            at, left = first[hash(piece) % size], most
            while at != _NONE and left:
                if text[at : at + TILE] == piece:
                    starts.append(at - offset)
                    left -= 1
                at = following[at // TILE]
        return starts
