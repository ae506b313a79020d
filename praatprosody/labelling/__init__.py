"""What is said about each word: tasks, their models, training and evaluation."""
