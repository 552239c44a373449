"""What is doubtful in the library, and proposals to put it right."""
