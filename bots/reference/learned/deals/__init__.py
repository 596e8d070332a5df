"""How the champion makes and answers offers."""
