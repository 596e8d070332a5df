"""What models were sent and what they answered: the lines, their files, and reading them back."""
