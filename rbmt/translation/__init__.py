"""Chapter 4 of the thesis as a tool."""
