"""Levels and shifts as sets of bits, so that a title can state a range, and when they conflict."""


def _bits(first: int, names: str) -> dict[str, int]:
    return {name: 1 << bit for bit, name in enumerate(names.split(), first)}


# Each scale is compared only with itself: nobody knows which grade a "Senior" has.
_RANKS = _bits(0, "intern junior mid senior lead staff senior_staff principal senior_principal")
_GRADES = _bits(9, "1 2 3 4 5 6")
_BANDS = _bits(15, "l1 l2 l3 l4 l5 l6 l7 l8 l9 l10 l11 l12")
_OFFICES = _bits(27, "avp vp svp director")
LEVELS = _RANKS | _GRADES | _BANDS | _OFFICES

_TIMES = _bits(0, "day evening night")
_DAYS = _bits(3, "weekday weekend")
_HOURS = _bits(5, "full_time part_time on_demand")
SHIFTS = _TIMES | _DAYS | _HOURS

_RANK, _GRADE, _BAND, _OFFICE = (sum(s.values()) for s in (_RANKS, _GRADES, _BANDS, _OFFICES))
_SHIFT_SCALES = [sum(scale.values()) for scale in (_TIMES, _DAYS, _HOURS)]
_INTERN = LEVELS["intern"]
_BEGINNER = _INTERN | LEVELS["junior"]
_EXPERIENCED = _RANK & ~(_BEGINNER | LEVELS["mid"])
_LOW = LEVELS["1"] | LEVELS["2"]
_HIGH = _GRADE & ~_LOW | _OFFICE


def as_range(level: int) -> int:
    """'Engineer I-III' includes grade II, and 'Junior/Senior' includes the middle."""
    if grades := level & _GRADE:
        level |= (1 << grades.bit_length()) - (grades & -grades)
    if level & LEVELS["junior"] and level & LEVELS["senior"]:
        level |= LEVELS["mid"]
    return level


def levels_conflict(a: int, b: int) -> bool:
    """Whether two titles of one employer state levels that cannot be one job's."""
    if a == b or not a or not b:
        return False
    return (
        any(_disjoint(a, b, scale) for scale in (_RANK, _GRADE, _BAND, _OFFICE))
        or _far_below(a, b)
        or _far_below(b, a)
    )


def shifts_conflict(a: int, b: int) -> bool:
    """Whether two titles of one employer state times of day, days or hours with none in common."""
    return a != b and any(_disjoint(a, b, scale) for scale in _SHIFT_SCALES)


def _disjoint(a: int, b: int, scale: int) -> bool:
    return bool(a & scale and b & scale and not a & b & scale)


def _far_below(low: int, high: int) -> bool:
    """Across scales only the ends are certain: grade II is not senior, a junior is not grade IV."""
    if low == _INTERN:
        return not high & _BEGINNER
    if not low & ~_LOW:
        return bool(high & _EXPERIENCED) and not high & _RANK & ~_EXPERIENCED
    return not low & ~_BEGINNER and not high & ~_HIGH
