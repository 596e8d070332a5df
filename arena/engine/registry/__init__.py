"""What a module of rules can register: actions, fields, options, hooks and more."""
