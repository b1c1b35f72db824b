"""What gives the operations and statements their meaning: an interpreter, generated Python, and LLVM."""
