"""What a game costs a model, in calls and bytes."""
