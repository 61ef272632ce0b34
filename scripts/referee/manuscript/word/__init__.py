"""Reads a Word document (.docx)."""

from referee.manuscript.files import Files
from referee.manuscript.model import Manuscript
from referee.manuscript.word.package import Package
from referee.manuscript.word.reader import read_package


def read_word(files: Files) -> Manuscript:
    name = files.paper.main
    return read_package(Package(files.data(name), name))[0]
