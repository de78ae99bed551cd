"""Rows from a few templates, no two of which mean the same."""

import random

_FIRST_NAMES = "Anna Anne Hanna Jon John Joan Maria Mario Marta Omar Priya Wei Lars Lara".split()
_LAST_NAMES = "Smith Smyth Jones Johnson Johnston Meyer Mayer Chen Cheng Silva Novak Khan".split()
_CITIES = "Leeds Lyon Lagos Oslo Osaka Porto Perth Austin Boston Bolton Hamburg Homburg".split()
_COLOURS = "red blue green black white yellow".split()
_ITEMS = "shirt lamp chair kettle helmet towel".split()
_TEMPLATES = (
    "Order {number} for {name} was shipped to {city} on {day} May.",
    "Invoice INV-{number} for {amount} euros is overdue.",
    "Disk usage on host db{day} rose from {share}% to {other_share}%.",
    "{name} paid {other_name} {amount} dollars.",
    "Book a flight from {city} to {other_city} for {name}.",
    "{name} returned the {colour} {item} to the shop in {city}.",
)


def templated_rows(count: int) -> list[str]:
    """Distinct rows. They differ in a value, a name, an item, or the order of two of those."""
    chance, rows = random.Random(0), dict[str, None]()
    while len(rows) < count:
        slots: dict[str, object] = {"number": chance.randrange(10_000, 99_999)}
        slots |= {"day": chance.randint(1, 28), "amount": chance.randint(2, 900)}
        slots |= {"colour": chance.choice(_COLOURS), "item": chance.choice(_ITEMS)}
        names = [
            f"{first} {chance.choice(_LAST_NAMES)}" for first in chance.sample(_FIRST_NAMES, 2)
        ]
        twos = {"name": names, "city": chance.sample(_CITIES, 2)}
        twos["share"] = chance.sample([str(share) for share in range(1, 100)], 2)
        template = chance.choice(_TEMPLATES)
        for order in (1, -1):
            for slot, two in twos.items():
                slots[slot], slots[f"other_{slot}"] = two[::order]
            rows[template.format(**slots)] = None
    return list(rows)[:count]
