"""A tournament's folder, from which a stopped run resumes."""
