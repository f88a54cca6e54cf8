"""The check of a manuscript: text, remarks, calibration and page. Nothing that is published depends on them."""
