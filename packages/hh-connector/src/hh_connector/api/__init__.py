"""Every operation of the API as a tool. Imported only when HH_TOOLSETS asks for some."""
