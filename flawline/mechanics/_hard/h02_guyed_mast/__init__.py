"""H02: a guyed mast in a veering storm, whose guys stretch for good, go slack and take up load again."""
