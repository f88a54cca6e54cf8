"""What is shown of the replies, and of the keys. Nothing here builds a table of grades."""
