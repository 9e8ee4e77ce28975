"""What the readers share: decoding text, finding the header, and turning cells into numbers or categories."""
