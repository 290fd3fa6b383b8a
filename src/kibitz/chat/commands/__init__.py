"""What people ask the bot to do, and how each command is answered."""
