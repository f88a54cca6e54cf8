# The image of the Docker and Podman backends.
FROM python:3.12-slim
RUN pip install --no-cache-dir numpy scipy pandas matplotlib
