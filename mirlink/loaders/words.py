"""What headers are called, and what the names under them look like."""

import re
import unicodedata
from collections.abc import Sequence


def key(header: str) -> str:
    """A header without its case, punctuation and trailing remark in brackets."""
    text = unicodedata.normalize("NFKC", header).casefold()
    return re.sub(r"[\W_]+", "", re.sub(r"(?<=\S)\s*[(\[].*[)\]]\W*$", "", text))


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _named(text: str) -> tuple[str, ...]:
    return tuple(word + end for word in text.split() for end in ("name", "", "s", "names", "id", "symbol"))


# Each list of header keys starts with the one to prefer when a table has several.
MIRNA = _named("maturemirna mirna microrna mir mature precursormirna premirna precursor")
LNCRNA = (
    *_words("transcriptid transcriptstableid lncrnaid lncid noncodeid noncodetranscriptid lncipediatranscriptid"),
    *_words("ensembltranscriptid"),
    *_named("lncrna lnc lincrna longnoncodingrna transcript"),
)
EF = _named(
    "drug compound chemical environmentalfactor ef smallmolecule smallmelocule molecule factor pollutant substance"
)
KINDS = {"mirna": MIRNA, "lncrna": LNCRNA, "ef": EF}
KIND_NAMES = {"mirna": "miRNA", "lncrna": "lncRNA", "ef": "compound or factor"}
GENE_SYMBOL = _words("genesymbol genename hgncsymbol approvedsymbol symbol externalgenename lncrnaname")
GENE_ID = _words("geneid genestableid ensemblgeneid ensemblid noncodegeneid lncipediageneid")
GENE = (*GENE_SYMBOL, "gene", *GENE_ID)
NAME = _words("name names preferredname prefname genericname commonname inn title")
ID = _words("id ids identifier seqid sequenceid featureid feature rna")
ACCESSION = _words("accession mirbase mirbaseacc mirbaseid mirbaseaccession mirnaaccession matureaccession mimat acc")
SPECIES = _words("species organism taxon")
PMID = _words("pmid pmids pubmed pubmedid pubmedids referencespmid referencepmid")
YEAR = _words("year publicationyear pubyear yearpublished publicationdate")
DIRECTION = _words(
    "direction expressionpatternofmirna expressionpattern mirnaexpression regulation expressionchange expression change"
    " updown effect"
)
LABEL = _words(
    "label labels class y link linked islink interaction interacts isinteraction association associated edge truth"
)
SEQUENCE = _words("sequence sequences seq maturesequence mirnasequence lncrnasequence rnasequence cdna mirnaseq")
SMILES = _words("smiles isomericsmiles canonicalsmiles smile smilesstring connectivitysmiles structure")
ATC = _words("atc atccode atccodes")
ALIASES = _words(
    "aliases alias synonyms synonym othernames othername aliassymbols aliassymbol previoussymbols prevsymbol"
    " researchcodes tradenames genesynonym"
)
DRUG = _words("fda approved fdaapproved isdrug developmentphase maxphase")
IDENTIFIERS = {
    "cid": _words("cid pubchemcid pubchem pubchemid pubchemcompoundcid"),
    "drugbank": _words("drugbank drugbankid db"),
    "chembl": _words("chembl chemblid"),
    "cas": _words("cas casrn casnumber casno"),
    "kegg": _words("kegg keggid keggdrug"),
    "mesh": _words("mesh meshid"),
    "chebi": _words("chebi chebiid"),
    "inchikey": _words("inchikey standardinchikey"),
}
SCORE = _words("similarity score value weight sim correlation tanimoto")
ROW_NUMBER = _words("index no nr row rownumber number n unnamed0 x sno")
ENDS = _words("source target from to node1 node2 a b name1 name2 id1 id2 v1 v2 x1 x2 col1 col2 column1 column2")
ROLES = {
    "measure": r"num(ber)?|counts?|strand|rank|sex|gender|age|batch|plate",
    "denial": r"not|non|fail(ed|s)?|excluded?|rejected|discard(ed)?|decoy|inactive|false|negative",
    "verdict": r"hits?|results?|outcome|calls?|verdict|pass(ed|es)?|valid(ated|ation)?|confirm(ed|ation)|verified"
    r"|sig|signif(icant|icance)?|evidence|supported|active|detected|positive|binds?|bound|keep|included?|selected",
    "context": r"cells?|cellline|tissues?|organ|samples?|diseases?|cancer|tumou?r|phenotype"
    r"|methods?|assay|platform|notes?|comments?|remarks?|references?|authors?|journal|title|doi"
    r"|well|replicates?|pathway",
}
"""By a word of a header, in order of precedence."""
AMOUNTS = (
    r"(log\d*)?(fc|fold|foldchange|ratio)|lfc|log\d*|corr?(elation)?|rho|sign|[pq](val|value|adj)?|fdr"
    r"|dose|time|hours?|days?"
)
"""Measures too, unless another word of the header, or a threshold, makes a verdict of them."""
UNNAMED = re.compile(r"(column|col|field|unnamed|v|x)?\d*")
DESCRIBING = {*SPECIES, *PMID, *YEAR, *DIRECTION, *SEQUENCE, *SMILES, *ATC}
KNOWN = frozenset(
    word
    for group in (
        *(MIRNA, LNCRNA, EF, GENE, NAME, ID, ACCESSION, SPECIES, PMID, YEAR, DIRECTION, LABEL, SEQUENCE, SMILES),
        *(ATC, ALIASES, DRUG, SCORE, ENDS, *IDENTIFIERS.values()),
    )
    for word in group
    if len(word) > 1
)

_DASH = r"[-_ .\u2010-\u2015\u2212]"
MIRBASE_ACCESSION = re.compile(r"(?i)MI(MAT)?\d{7}$")
MIRNA_NAME = re.compile(
    rf"(?i)(?!.*(\dHG|[A-Z]HG$|-AS\d|:\d+$))"
    rf"(MI(MAT)?\d{{7}}$|([a-z0-9]{{2,9}}{_DASH}+)?((mir|mirna|microrna){_DASH}*([a-z]+{_DASH}?)?\d|(let|lin|lsy){_DASH}*\d))"
)
LNCRNA_ID = re.compile(r"(?i)NON[A-Z]{3}[TG]\d|ENS[A-Z]*[TG]\d{6}|[NX]R_\d|URS0|TCONS_|XLOC_|MSTRG\.|\S+:\d+$")
LNCRNA_NAME = re.compile(
    rf"(?i){LNCRNA_ID.pattern}|(\w+{_DASH})?li?nc({_DASH}|rna\W*\w*\d|\d)|LOC\d{{5}}|\S+(-(AS|IT|OT)\d*|-DT|\dHG)$"
    r"|A[CLP]\d{6}\.\d|RP\d+-\d+[A-Z]|(MALAT1|NEAT1|HOTAIR|XIST|H19|GAS5|MEG3|TUG1|PVT1|UCA1|SNHG\d+|NORAD|HULC)$"
)
GENE_LIKE = re.compile(r"[A-Z][A-Z0-9.-]{2,}$")
NUCLEOTIDES = re.compile(r"(?i)(5\W*)?[ACGTUN\s]{12,}[ACGTURYKMSWBDHVN\s]*(\W*3\W*)?$")
NUMBER = re.compile(r"[-+\u2212]?[.,]?\d[\d.,'\s]*([eE][-+]?\d+)?\s?%?$")
MISSING = _words("null n/a n_a #n/a n.a. nan <na> na \\n #div/0! #value! #ref! #name? #num!")
TOTAL = (
    r"(?i)((sub|grand|row|column)\W?)?(totals?|sum|mean|average|count)"
    r"(\W+(of )?(rows|links|records|pairs))?(\W[\W\d]*)?"
)


def role(header: str) -> str:
    """What a column that names no end is for: a verdict, the denial of one, a measure, context, or nothing known."""
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z])", " ", header).casefold()
    found = [*re.findall(r"[^\W_]+", spaced), key(header)]
    for name, pattern in (*ROLES.items(), ("measure", AMOUNTS)):
        if any(re.fullmatch(pattern, word) for word in found):
            return "verdict" if pattern == AMOUNTS and re.search("[<>\u2264\u2265]", header) else name
    return ""


def share(pattern: re.Pattern[str], cells: Sequence[str]) -> float:
    """The part of these cells that look like that."""
    return sum(pattern.match(cell) is not None for cell in cells) / max(len(cells), 1)


def kind_of(names: Sequence[str]) -> str:
    """``mirna`` or ``lncrna`` where most of the names plainly are, or else nothing."""
    return "mirna" if share(MIRNA_NAME, names) > 0.5 else "lncrna" if share(LNCRNA_NAME, names) > 0.5 else ""
