"""The kinds of entity, and the pairs of kinds that can be linked."""

from dataclasses import dataclass

from mirlink.errors import MirlinkError

LABELS = {"mirna": "MiRNA", "lncrna": "LncRNA", "ef": "EF"}
TITLES = {"mirna": "miRNA", "lncrna": "lncRNA", "ef": "EF"}
KINDS = (*LABELS, "drug")
STORED_PAIRS = ("mirna-lncrna", "mirna-ef", "lncrna-ef")
PAIRS = ("mirna-lncrna", "mirna-ef", "mirna-drug", "lncrna-ef", "lncrna-drug")


@dataclass(frozen=True)
class Pair:
    """Links run from the row kind to the column kind. A drug is an EF with a further label."""

    rows: str
    columns: str
    drugs_only: bool = False

    @classmethod
    def parse(cls, text: str) -> "Pair":
        ends = text.strip().lower().split("-")
        for rows, *others in (ends, ends[::-1]):
            if "-".join([rows, *others]) in PAIRS:
                return cls(rows, kind_of(others[0]), others[0] == "drug")
        raise MirlinkError(f"{text!r} is not a pair of kinds. Use one of: {', '.join(PAIRS)}.")

    @property
    def kinds(self) -> tuple[str, str]:
        return self.rows, self.columns

    @property
    def third(self) -> str:
        """The kind that is at neither end."""
        return next(kind for kind in LABELS if kind not in self.kinds)

    @property
    def stored(self) -> str:
        """The pair's name with drugs counted as EFs."""
        return f"{self.rows}-{self.columns}"

    def __str__(self) -> str:
        return f"{self.rows}-drug" if self.drugs_only else self.stored


def kind_of(text: str) -> str:
    """The stored kind for one that a user named."""
    kind = text.strip().lower()
    if kind not in KINDS:
        raise MirlinkError(f"{text!r} is not a kind. Use one of: {', '.join(KINDS)}.")
    return "ef" if kind == "drug" else kind


def kind_of_key(key: str) -> str:
    """Every entity's key starts with its kind."""
    return key.partition(":")[0]
