"""The FLAWS release (Xi, Rao, Payan and Shah; CC BY 4.0), in folders, in zips or on the Hugging Face hub."""
