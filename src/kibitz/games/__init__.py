"""The built-in games, a folder each: rules, scene and rulebook."""
