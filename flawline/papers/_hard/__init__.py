"""The split `hard`: long model-written papers, each sound and with each of its errors of thought."""
