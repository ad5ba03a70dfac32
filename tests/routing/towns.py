"""Drawn maps that the tests of routers and loops share."""

from functools import cache

from tests.drawn import draw, street


@cache
def grid_town():
    """Middle Street runs east only. Z is on an island."""
    return draw(
        """
        A---p---B-------C-------D
        |       |       |       |
        |       |       |       q
        E---a->-F--->---G--->b--H                                   Y---Z
        |       |       |       |
        |       r       |       |
        I-------J-------K---s---L
        """,
        {
            "ApBCD": street("North Street"),
            "EaFGbH": street("Middle Street", oneway="yes"),
            "IJKsL": street("South Street"),
            "AEI": street("First Avenue"),
            "BFrJ": street("Second Avenue"),
            "CGK": street("Third Avenue"),
            "DqHL": street("Fourth Avenue"),
            "YZ": street("Island Road"),
        },
        cell_m=50,
    )
