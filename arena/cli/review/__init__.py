"""What `arena review` does for a record and for a folder, and what it prints."""
