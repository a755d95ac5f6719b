"""Running checkpoints: devices, precision and batches."""
