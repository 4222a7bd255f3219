"""What the host can ask of the agent, and the records of a training pass. See docs/protocol.md."""

PROTOCOL = 1

HELLO = 1
CREATE = 2
FIT = 5
LEARN = 6
PREDICT = 7
GET_MODEL = 8
LOAD = 9
SAVE = 11
GET_FILE = 14
PUT_MODEL = 15

# A pass is runs of records, each run led by its kind and length. The last run is END.
RAW = 0x41
BINNED = 0x42
END = 0x45
BIN_MARK = 0x80  # set on every bin that is sent, so that none needs escaping
