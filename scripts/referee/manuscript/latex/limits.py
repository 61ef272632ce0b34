"""How much the reader takes on. Each is far above what a 500-page book needs."""

MAX_NESTING = 100  # arguments and files inside one another
MAX_OPEN_GROUPS = 255  # as in TeX
MAX_EXPANSIONS_IN_A_ROW = 50_000  # without reading on in a file
MAX_EXPANSION_CHARACTERS = 2_000_000  # of one macro call
MAX_RUNAWAY_MACROS = 5
MAX_FILE_READS = 5_000
MAX_SOURCE_CHARACTERS = 20_000_000
MAX_NOTICES = 200

# Work is counted in characters scanned or produced, so time stays linear in the source's size.
BASE_WORK = 20_000_000
WORK_PER_SOURCE_CHARACTER = 40
WORK_PER_EXPANSION = 100  # and as much for each command in the macro's body
WORK_PER_STYLE = 5_000_000
