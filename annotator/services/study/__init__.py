"""Who labels what: the plan, assignments, practice, pilots, rounds and progress."""
