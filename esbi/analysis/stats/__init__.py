"""Statistics as pure functions of arrays and data frames; docs/statistics.md has the methods.

    classical    the paper's test, t-tests, rank correlation, the log-linear test
    agreement    how far graders agree
    choices      clicks → the choices frame, a row for each alternative of each choice
    preference   the choices frame → odds for each pair of sources

Each returns `TooLittleData`, with a reason, where it cannot give a figure. None returns NaN.
"""
