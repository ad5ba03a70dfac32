"""The drawn maps that several test files share."""

from functools import cache

from tests.drawn import draw, street

GRID_WAYS = {
    "ABCyDE": street("Quince Street"),
    "JIxHGwF": street("Medlar Street", oneway="yes"),
    "KvLMzNO": street("Damson Street"),
    "PQRST": street("Sorrel Street"),
    "PKFA": street("Heron Avenue"),
    "UsQLGB": street("Plover Avenue"),
    "RMHC": street("Curlew Avenue"),
    "SNID": street("Dunlin Avenue"),
    "TOJE": street("Egret Avenue"),
}


def grid_with(ways=None, without=None, **more):
    """Blocks of 200 m. Medlar Street is one-way, westbound."""
    return draw(
        """
        A---B---C-y-D---E
        |   |   |   |   |
        F-w-G-<-H-x-I-<-J
        |   |   |   |   |
        K-v-L---M-z-N---O
        |   |   |   |   |
        P---Q---R---S---T
            s
            |
            U
        """,
        {letters: tags for letters, tags in GRID_WAYS.items() if letters != without} | (ways or {}),
        cell_m=50,
        **more,
    )


grid = cache(grid_with)


def county_with(ways=None, **more):
    """Lines are 500 m apart. The way from s to d is Tanner, Weaver, Cooper and Glazier; Fuller Road joins none."""
    return draw(
        """
                        I           J
                        |           |
                K-------E-------d---F
                        |
                        |
                        |
        G---B-----------C-------H
            |           |
            |           L
            |                   X-------Y
            s
            |
            |
            |
            |
            |
            A
        """,
        {
            "AsB": street("Tanner Road", "secondary"),
            "GBCH": street("Weaver Road", "secondary"),
            "LCEI": street("Cooper Road", "secondary"),
            "KEdF": street("Glazier Road", "secondary"),
            "FJ": street("Potter Lane"),
            "XY": street("Fuller Road", "secondary"),
        }
        | (ways or {}),
        cell_m=250,
        **more,
    )


county = cache(county_with)

COUNTY_STEPS = (
    "Head north on Tanner Road.",
    "Turn right onto Weaver Road.",
    "Turn left onto Cooper Road.",
    "Turn right onto Glazier Road.",
)


def motorway_with(*, numbered=True):
    """I-47 runs east and west. Eastbound, exit 12 serves Pewter Road and exit 14 Cobalt Road."""

    def ramp(**tags):
        return street(None, "motorway_link", oneway="yes", **tags)

    def junction(number):
        return {"highway": "motorway_junction", "ref": number}

    return draw(
        """
                           a                   b                   c
                           |                   |                   |
        V<-------------W---|-------------------|-------------------|-------Z
        A>-----------------|-B---------------C-|-----------------D-|-------E
                           e                   f                   g
                           |                   |                   |
                           s                   p                   d
                           |                   |                   |
                           h                   i                   j
        """,
        {
            "ABCDE": street(None, "motorway", ref="I 47", oneway="yes"),
            "ZWV": street(None, "motorway", ref="I 47", oneway="yes"),
            "hsea": street("Amber Road", "secondary"),
            "ipfb": street("Pewter Road", "secondary"),
            "jdgc": street("Cobalt Road", "secondary"),
            "eB": ramp(destination__ref="I 47 East"),
            "aW": ramp(destination__ref="I 47 West"),
            "Cf": ramp(destination="Marlow"),
            "Dg": ramp(destination="Kestwick"),
        },
        nodes={"C": junction("12"), "D": junction("14")} if numbered else {},
        cell_m=100,
    )


motorway = cache(motorway_with)
