"""Chart colours, the same in the window and in workbooks. Chosen with colour blindness in mind."""

SERIES = ("#2F6FB5", "#E69F00", "#1A9B7B", "#C8502E", "#8B6BB8", "#56B4E9", "#7A8594")


def series_colour(place: int) -> str:
    return SERIES[place % len(SERIES)]
