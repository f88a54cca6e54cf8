"""What has been released, pinned: a stored project, the interface, and the Python names."""

RELEASE = "01727dd11f09a4bf763e92c21d974f1d35e5a3f6"
