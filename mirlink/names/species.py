"""Species, which the graph holds by their Latin names."""

from collections.abc import Iterable
from difflib import get_close_matches

from mirlink.errors import MirlinkError
from mirlink.names.text import fold, tidy

HUMAN = "Homo sapiens"

# miRBase's prefix, the Latin name, and other names. Loading miRBase adds the rest of its prefixes.
_WELL_KNOWN = (
    ("hsa", HUMAN, "human", "humans", "9606"),
    ("mmu", "Mus musculus", "mouse", "mice", "murine", "10090"),
    ("rno", "Rattus norvegicus", "rat", "rats", "10116"),
    ("dre", "Danio rerio", "zebrafish", "7955"),
    ("cel", "Caenorhabditis elegans", "worm", "6239"),
    ("dme", "Drosophila melanogaster", "fly", "fruit fly", "7227"),
    ("bta", "Bos taurus", "cow", "cattle", "bovine", "heifer"),
    ("ssc", "Sus scrofa", "pig"),
    ("gga", "Gallus gallus", "chicken"),
    ("cfa", "Canis familiaris", "dog", "canis lupus familiaris"),
    ("eca", "Equus caballus", "horse"),
    ("oar", "Ovis aries", "sheep"),
    ("chi", "Capra hircus", "goat"),
    ("ocu", "Oryctolagus cuniculus", "rabbit"),
    ("cgr", "Cricetulus griseus", "chinese hamster"),
    ("mml", "Macaca mulatta", "rhesus macaque"),
    ("ptr", "Pan troglodytes", "chimpanzee"),
    ("xtr", "Xenopus tropicalis"),
    ("xla", "Xenopus laevis"),
    ("ssa", "Salmo salar", "salmon"),
    ("ola", "Oryzias latipes", "medaka"),
    ("bmo", "Bombyx mori", "silkworm"),
    ("ame", "Apis mellifera", "honey bee"),
    ("ath", "Arabidopsis thaliana", "arabidopsis"),
    ("osa", "Oryza sativa", "rice"),
    ("zma", "Zea mays", "maize", "corn"),
    ("gma", "Glycine max", "soybean"),
    ("tae", "Triticum aestivum", "wheat"),
    ("sly", "Solanum lycopersicum", "tomato"),
    ("mtr", "Medicago truncatula"),
    ("ptc", "Populus trichocarpa", "poplar"),
    ("bna", "Brassica napus"),
    ("ebv", "Epstein Barr virus"),
    ("hcmv", "Human cytomegalovirus"),
    ("kshv", "Kaposi sarcoma-associated herpesvirus"),
)


class Species:
    """Turns a prefix, a common name or a Latin name into the Latin name."""

    def __init__(self, prefixes: Iterable[tuple[str, str]] = ()) -> None:
        self.by_prefix = dict(prefixes) | {prefix: latin for prefix, latin, *_ in _WELL_KNOWN}
        self._by_name = {fold(name): latin for prefix, latin in self.by_prefix.items() for name in (prefix, latin)}
        for _, latin, *others in _WELL_KNOWN:
            genus, _, epithet = latin.lower().partition(" ")
            self._by_name |= dict.fromkeys([*others, f"{genus[0]}. {epithet}", f"{genus[0]}.{epithet}"], latin)

    def named(self, text: str) -> str:
        """The Latin name. A species that is not known here stands for itself."""
        name = text.replace("_", " ").partition("(")[0] or text
        return self._by_name.get(fold(name)) or tidy(name).capitalize()

    def knows(self, latin: str) -> bool:
        return fold(latin) in self._by_name

    def checked(self, text: str) -> str:
        """The same for an option, in which what looks like a slip of the keys is refused."""
        latin = self.named(text)
        close = (
            [] if self.knows(latin) else get_close_matches(fold(text), self._by_name, 1, 0.9 if " " in latin else 0.78)
        )
        if close:
            raise MirlinkError(f"{text!r} is no species known here. Did you mean {close[0]}?")
        return latin

    def listed(self, text: str) -> list[str]:
        """The species in a cell, which may list several."""
        return sorted({self.named(name) for name in text.split(";") if name.strip()})
