"""What a game is played with: cards, the zones that hold them, seats and chance."""
