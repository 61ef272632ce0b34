"""The review as a pure state machine: no files, clocks or processes."""
