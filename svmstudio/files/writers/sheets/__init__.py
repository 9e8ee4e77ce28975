"""Writers of question and answer sheets, one for each format."""
