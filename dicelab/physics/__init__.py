"""One convex body thrown onto a plane: its odds, and the proportions that make it fair."""
