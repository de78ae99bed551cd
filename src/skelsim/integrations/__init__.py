"""skelsim inside other libraries. Import the module for the one that you use."""
