"""What runs in a worker process. Nothing here imports NiceGUI."""
