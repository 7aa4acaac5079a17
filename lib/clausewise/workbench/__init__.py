"""Editing a rule book against texts: in Python, in JupyterLab, and as a page."""

PAGE = "CLAUSEWISE_EDIT"  # the environment variable by which `clausewise edit` tells its kernel what to open
