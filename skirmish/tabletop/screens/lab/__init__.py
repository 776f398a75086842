"""The lab: the same studies as the commands, run in the background."""
