"""Desktop integration: media keys, the tray, notifications, logging out, and a second launch."""
