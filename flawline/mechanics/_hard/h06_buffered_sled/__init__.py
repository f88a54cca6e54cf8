"""H06: a sled with dry friction and a yielding spring is thrown between a crushable buffer and a stop."""
