"""What each kind of caller can do in a room: the host, a guest, a seat and a watcher."""
