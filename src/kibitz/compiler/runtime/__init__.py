"""The kernels that generated code calls. They do what the engine does, over flat memory."""
