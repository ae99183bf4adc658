"""What may be seen from where. Commands and hooks read notes and sessions through a `View`."""
