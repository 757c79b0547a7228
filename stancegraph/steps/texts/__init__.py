"""The `text` commands: label posts with a transformer."""
