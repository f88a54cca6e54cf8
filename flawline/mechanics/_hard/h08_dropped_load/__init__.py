"""H08: a load that drops on two ropes, which snap taut, yield and go slack as it swings."""
