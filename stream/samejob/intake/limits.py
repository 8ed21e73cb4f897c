"""Every limit on input. docs/input.md lists them for users."""

from datetime import UTC, datetime, timedelta

MIB = 1 << 20

MESSAGE_BYTES = 4 * MIB
MESSAGE_POSTINGS = 2_000
# How deep in a response postings are looked for, and among how many sets of other keys.
ENVELOPE_DEPTH = 5
UNKNOWN_SHAPES = 500

# A JSON document or line, and a workbook once unpacked, are held in memory whole.
DOCUMENT_BYTES = 512 * MIB
WORKBOOK_BYTES = 2048 * MIB
# A line of CSV, or the XML between one posting and the next.
ROW_CHARACTERS = 16 * MIB
COLUMNS = 2_000

# As JSON. With its features, or inside a verdict, a posting must fit Kafka's default of 1 MB.
POSTING_BYTES = 400_000
NAME_CHARACTERS = 500  # source, id, market
LINE_CHARACTERS = 8_000  # title, company, location, links
DATE_CHARACTERS = 64
LIST_ITEMS = 1_000  # places of one posting, or sections of its description
DEPTH = 32  # of `meta`, of a field's value, of XML

EARLIEST = datetime(1990, 1, 1, tzinfo=UTC)
LATEST = datetime(2100, 1, 1, tzinfo=UTC)
CLOCK_SKEW = timedelta(days=1)

HEADER_ROWS = 50  # how far down a table its header may stand
DATE_ORDER_ROWS = 10_000  # how far ahead to look for a date that shows whether days come first
