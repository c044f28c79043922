import pytest
from hypothesis import given
from hypothesis import strategies as st

from mirlink.derive import derive
from mirlink.names import lookup
from mirlink.names.mirna_spelling import is_cluster, members, products
from tests.names.support import entities, links, mirbase, notes, pairs_of

FIVE, THREE, HAIRPIN = "MIMAT0000076", "MIMAT0004494", "MI0000077"
SPELLINGS = {
    FIVE: [
        *["hsa-miR-21-5p", "miR-21-5p", "MIMAT0000076", "mimat0000076", "hsa-miR-21", "miR-21", "HSA-MIR-21-5P"],
        *["hsa\u2011miR\u201321\u20135p", " hsa-miR- 21 -5p\u00a0", "hsa-mir-21-5p", "hsa.miR.21.5p", "hsa_miR_21_5p"],
        *["miR21-5p", "microRNA-21", "MiR-21", "hsa miR 21 5p", "hsa-miR-21\u200b-5p"],
    ],
    THREE: ["hsa-miR-21*", "miR-21 *", "hsa-miR-21-3p", "HSA-MIR-21*"],
    HAIRPIN: ["hsa-mir-21", "MI0000077", "MIR21", "mir-21", "pre-miR-21", "HSA-MIR-21"],
    "MI0000063": ["MIRLET7B", "hsa-let-7b"],
    "MIMAT0000063": ["let-7b-5p", "HSA-LET-7B-5P"],
    "MIMAT0000530": ["mmu-miR-21", "MMU-MIR-21A-5P"],
}
CASES = [(name, accession) for accession, names in SPELLINGS.items() for name in names]


def looked_up(graph, name, species=None):
    nodes = [
        {"aliases": [], "gene": None, "species": None, "kind": key.partition(":")[0]} | node
        for key, node in graph.nodes.items()
    ]
    candidates = [node for node in nodes if set(node["spellings"]) & set(lookup.wanted(name))]
    return [node["id"] for node in lookup.choose(name, species, "Homo sapiens", candidates)[0]]


@pytest.mark.parametrize(("name", "accession"), CASES)
def test_loading_and_commands_agree_on_every_spelling(name, accession):
    pairs, graph = pairs_of(mirbase(), links([(name, "x")]))
    assert pairs == [(accession, "x")]
    assert looked_up(graph, name) == [accession]


@given(st.sampled_from([("hsa-miR-21-5p", FIVE), ("hsa-let-7b-5p", "MIMAT0000063")]), st.data())
def test_case_hyphens_and_blanks_never_matter_where_there_is_an_arm(case, data):
    name, accession = case
    hyphens = st.sampled_from(["-", "\u2010", "\u2013", "\u2212", " - ", "_"])
    typed = "".join(data.draw(hyphens if c == "-" else st.sampled_from([c.lower(), c.upper()])) for c in name)
    assert pairs_of(mirbase(), links([(f" {typed}\t", "x")]))[0] == [(accession, "x")]


@given(st.lists(st.text(min_size=1).filter(str.strip), min_size=1, max_size=4), st.sampled_from(["ef", "lncrna"]))
def test_any_text_is_linked_and_found_again_or_set_aside(names, kind):
    graph = derive([mirbase(), links([(name, name) for name in names], ("mirna", kind))])
    reading = graph.readings[1]
    assert {*reading.reported["line"], *reading.rejects["line"]} == set(range(1, len(names) + 1))
    for key in reading.species:
        assert graph.nodes[key]["id"] in looked_up(graph, graph.nodes[key]["name"])


@given(st.permutations([name for name, _ in CASES] + ["miR-9999", "hsa-miR-9999", "HSA-MIR-9999-5P"]), st.booleans())
def test_the_order_of_rows_and_sources_does_not_show(names, mirbase_first):
    def built(names, first):
        sources = [mirbase(), links([(name, "x") for name in names])]
        return pairs_of(*(sources if first else sources[::-1]))

    (pairs, graph), (expected_pairs, expected) = built(names, mirbase_first), built(sorted(names), True)
    assert (pairs, graph.nodes, graph.inputs) == (expected_pairs, expected.nodes, expected.inputs)


def test_spellings_join_without_mirbase_too():
    names = ["miR-21-5p", "HSA-MIR-21-5P", "hsa-miR-21-5p", "hsa-mir-21", "MIR21"]
    assert pairs_of(links([(name, "x") for name in names]))[0] == [("hsa-miR-21-5p", "x"), ("hsa-mir-21", "x")]


def test_a_name_that_could_be_either_form_follows_its_file_and_is_reported():
    pairs, graph = pairs_of(
        mirbase(), links([("hsa-let-7b", "x"), ("hsa-miR-21", "y"), ("hsa-mir-21", "z"), ("miR-192", "y")])
    )
    assert {("MIMAT0000063", "x"), (HAIRPIN, "z")} < set(pairs)
    assert "read as mature" in notes(graph)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("hsa-miR-192-5p/215-5p", ["hsa-miR-192-5p", "hsa-miR-215-5p"]),
        ("miR-29a/b/c-3p", ["miR-29a-3p", "miR-29b-3p", "miR-29c-3p"]),
        ("miR-221/miR-222", ["miR-221", "miR-222"]),
        ("mmu-miR-221/miR-222", ["mmu-miR-221", "mmu-miR-222"]),
        ("miR-21-5p/3p", ["miR-21-5p", "miR-21-3p"]),
        ("let-7-5p/98-5p", ["let-7-5p", "miR-98-5p"]),
        ("my own/name", ["my own/name"]),
        ("miR-16-5p, miR-9-5p;hsa-miR-1", ["miR-16-5p", "miR-9-5p", "hsa-miR-1"]),
        ("hsa-miR-199a-3p+hsa-miR-199b-3p", ["hsa-miR-199a-3p", "hsa-miR-199b-3p"]),
    ],
)
def test_members_of_a_merged_name(name, expected):
    assert members(name) == expected


def test_a_merged_name_links_each_member():
    pairs, graph = pairs_of(mirbase(), links([("hsa-miR-192-5p/215-5p", "x")]))
    assert pairs == [("MIMAT0000222", "x"), ("MIMAT0000272", "x")]
    assert "merged name" in notes(graph)


def test_clusters_are_set_aside():
    clusters = ["miR-17-92", "hsa-mir-17~92", "miR-17/92", "miR-106b-25", "miR-183 cluster", "miR-23a-27a-24-2"]
    pairs, graph = pairs_of(mirbase(), links([("miR-21", "x"), *((name, "y") for name in clusters)]))
    assert pairs == [(FIVE, "x")]
    assert graph.readings[1].rejects["line"].tolist() == [2, 3, 4, 5, 6, 7]
    assert "ef:y" not in graph.nodes
    assert not any(map(is_cluster, ["hsa-mir-16-1", "hsa-mir-1302-11", "hsa-miR-125b-2-3p", "miR-17-5p"]))


def test_an_alias_of_two_accessions_is_given_to_neither():
    pairs, graph = pairs_of(mirbase(), links([("hsa-miR-34b", "x")]))
    assert pairs == [("hsa-miR-34b", "x")]
    assert "former name of several" in notes(graph)
    assert sorted(looked_up(derive([mirbase()]), "hsa-miR-34b")) == ["MIMAT0000685", "MIMAT0004676"]


def test_the_accession_wins_over_a_name_that_contradicts_it():
    pairs, graph = pairs_of(mirbase(), links([("hsa-miR-192-5p", "x")], accession=FIVE))
    assert pairs == [(FIVE, "x")]
    assert "contradicts" in notes(graph)


def test_a_row_stays_in_its_species():
    rows = links(
        [("miR-21", "x"), ("miR-21", "y"), ("miR-21", "z")],
        accession=[FIVE, "", ""],
        species=["mouse", "Homo sapiens; Mus musculus", ""],
    )
    assert pairs_of(mirbase(), rows)[0] == [(FIVE, "y"), (FIVE, "z"), ("MIMAT0000530", "x"), ("MIMAT0000530", "y")]


def test_a_name_that_mirbase_lacks_is_kept_and_counted():
    pairs, graph = pairs_of(mirbase(), links([("hsa-miR-9999", "x"), ("novel 12", "x")]))
    assert pairs == [("hsa-miR-9999", "x"), ("novel 12", "x")]
    assert "2 × not in miRBase" in notes(graph)


def test_a_public_set_keeps_only_live_mirnas():
    rows = links([("miR-21", "x"), ("miR-923", "x"), ("HA-22.1", "x")], settings={"identified_only": True})
    pairs, graph = pairs_of(mirbase(), rows)
    assert (pairs, len(graph.readings[1].rejects)) == ([(FIVE, "x")], 2)


def test_side_information_brings_only_the_species_in_use():
    assert "mirna:MIMAT0000530" not in derive([mirbase("species")]).nodes
    assert "mirna:MIMAT0000530" in derive([mirbase("species"), links([("mmu-miR-9999", "x")])]).nodes


def test_a_users_alias():
    aliases = entities("mirna", name=["hsa-miR-21-5p"], aliases=[["probe 17"]])
    pairs, graph = pairs_of(links([("Probe-17", "x")]), aliases, mirbase())
    assert pairs == [(FIVE, "x")]
    assert looked_up(graph, "probe 17") == [FIVE]


def test_a_locus_number_names_the_precursor():
    catalogue = entities("mirna", "mirbase", "mirbase", accession=["MI0000070"], name=["hsa-mir-16-1"])
    pairs, graph = pairs_of(catalogue, links([("miR-16-1", "x")]))
    assert pairs == [("MI0000070", "x")]
    assert "locus number" in notes(graph)
    assert looked_up(graph, "hsa-miR-16-1") == ["MI0000070"]


@pytest.mark.parametrize(
    ("precursor", "forms"),
    [
        ("MIR21", ["miR-21-3p", "hsa-miR-21*"]),
        ("hsa-mir-16-1", ["hsa-miR-16-1-3p", "hsa-miR-16-5p"]),
        ("hsa-let-7a-2", ["hsa-let-7a"]),
        ("hsa-mir-1", []),
    ],
)
def test_a_precursors_forms_by_name(precursor, forms):
    matures = [
        "miR-21-3p",
        "hsa-miR-21*",
        "hsa-miR-16-1-3p",
        "hsa-miR-16-2-3p",
        "hsa-miR-16-5p",
        "hsa-let-7a",
        "let-7b-5p",
    ]
    assert [matures[at] for _, at in products({0: precursor}, dict(enumerate(matures)))] == forms
