"""One module for each command, named after it, with a click `command` in it.

`samejob --help` imports them all, so each imports what is slow inside its function.
"""
