"""Opening, saving, autosave and recovery. Nothing here imports the window."""
