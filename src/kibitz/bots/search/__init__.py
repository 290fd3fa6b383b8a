"""Monte Carlo search over worlds that fit what one seat knows. `choose` is the way in."""
