"""Arrays in, arrays out. Nothing here touches a file, socket or database."""
