"""The page, in a real browser. A package, so that its browser closes before other tests run."""
