"""Units, and what each is worth in its dimension. A unit goes by its first name."""

_DAY = 86_400
DIMENSIONS: dict[str, dict[str, tuple[float, ...]]] = {
    "time": {
        "ns nano nanosecond": (1e-9,),
        "us µs usec micro microsecond": (1e-6,),
        "ms msec milli millisecond": (1e-3,),
        "s sec second": (1,),
        "min minute m": (60,),
        "h hr hour": (3600,),
        "day d": (_DAY,),
        "week wk w": (7 * _DAY,),
        "fortnight": (14 * _DAY,),
        "month mo": (30 * _DAY, 365 * _DAY / 12),
        "year yr y": (365 * _DAY,),
    },
    "data": {
        "byte b": (1, 1),
        "kb kib ki kilobyte": (1e3, 2**10),
        "mb mib mi meg megabyte m": (1e6, 2**20),
        "gb gib gi gig gigabyte g": (1e9, 2**30),
        "tb tib ti terabyte": (1e12, 2**40),
    },
    "bit rate": {"bps": (1,), "kbps kbit": (1e3,), "mbps mbit megabit": (1e6,), "gbps gbit": (1e9,)},
    "share": {"fraction ratio": (1,), "% percent pct percentage": (1e-2,), "bp basis bps": (1e-4,)},
    "money": {"$ £ € ¥ usd eur gbp dollar euro pound buck quid": (1,), "cent ¢ pence p penny minor": (1e-2,)},
    "length": {
        "mm millimetre millimeter": (1e-3,),
        "cm centimetre centimeter": (1e-2,),
        "metre meter m": (1,),
        "km kilometre kilometer": (1e3,),
        "inch inche": (0.0254,),
        "ft foot feet": (0.3048,),
        "mile": (1609.344,),
    },
    "mass": {
        "mcg ug µg microgram": (1e-6,),
        "mg milligram": (1e-3,),
        "gram g": (1,),
        "kg kilo kilogram": (1e3,),
        "tonne ton t": (1e6,),
        "lb pound": (453.59237,),
        "oz ounce": (28.349523125,),
    },
    "volume": {"microlitre microliter µl": (1e-6,), "ml millilitre milliliter": (1e-3,), "litre liter l": (1,)},
    "frequency": {"hz hertz": (1,), "khz": (1e3,), "mhz": (1e6,), "ghz": (1e9,)},
    "voltage": {"mv millivolt": (1e-3,), "volt v": (1,), "kv": (1e3,)},
    "current": {"ua µa microamp": (1e-6,), "ma milliamp": (1e-3,), "amp a": (1,)},
    "power": {"watt w": (1,), "kw kilowatt": (1e3,)},
    "screen": {"px pixel pt dp rem em vh vw": (1,)},
}

_NAMED: dict[str, set[str]] = {}
for _dimension in DIMENSIONS.values():
    for _names in map(str.split, _dimension):
        for _name in _names:
            _NAMED.setdefault(_name, set()).add(_names[0])


def units_named(word: str) -> set[str]:
    """ "m" may be minutes, megabytes or metres."""
    word = word.lower()
    return _NAMED.get(word) or (len(word) > 2 and _NAMED.get(word.removesuffix("s"))) or set()
