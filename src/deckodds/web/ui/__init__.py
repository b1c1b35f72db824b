"""The parts of the page. A visitor's text goes only into elements that show it as text."""
