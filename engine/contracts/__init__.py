"""What the engine and its front ends agree on: options, jobs, report blocks and errors."""
