"""The browser front end: a server that holds the runs, and a page that draws their views."""
