"""The formats of what users store. Every later release must read these, so fields are only ever added."""
