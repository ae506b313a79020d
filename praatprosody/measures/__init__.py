"""What is measured on any interval."""
