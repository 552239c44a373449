"""What the menus, buttons and shortcuts do."""
