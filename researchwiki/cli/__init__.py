"""The command line. A command parses its arguments, makes one library call and reports."""
