"""The functions and methods that rules can call, both Python's and Kibitz's."""
