"""One blueprint a module. A view validates, calls one service and presents."""
