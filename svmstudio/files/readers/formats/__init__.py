"""One reader for each file format. Each offers `recognises` and `read`, and is listed in `reading.py`."""
