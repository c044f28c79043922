import re

import pytest

from mirlink import MirlinkError
from mirlink.derive import derive
from mirlink.derive.lookalikes import lookalikes
from mirlink.names import lookup
from mirlink.names.species import Species
from mirlink.workflows.tissues import names_of
from tests.names.support import entities, links, notes, pairs_of
from tests.names.test_mirnas import looked_up

TO_LNCRNA = ("mirna", "lncrna")


def partners(*sources):
    pairs, graph = pairs_of(*sources)
    return sorted({partner for _, partner in pairs}), graph


def to(*names, between=("mirna", "ef")):
    return links([("miR-1", name) for name in names], between)


def test_ids_match_with_or_without_a_version():
    names = [
        "NONHSAT000043",
        "NONHSAT000043.2",
        "nonhsat000043.1",
        "ENST00000534336.10",
        "ENST00000534336.9",
        "AC004.1",
        "AC004.2",
    ]
    found, graph = partners(to(*names, between=TO_LNCRNA))
    assert found == ["AC004.1", "AC004.2", "ENST00000534336.10", "NONHSAT000043.2"]
    assert looked_up(graph, "NONHSAT000043") == ["NONHSAT000043.2"]


def test_a_gene_symbol_finds_its_transcripts():
    genes = entities("lncrna", name=["T1", "T2", "T3"], gene=["MALAT1", "MALAT1", "NEAT1"], aliases=[["old-1"], [], []])
    found, graph = partners(to("old-1", "neat1", between=TO_LNCRNA), genes)
    assert found == ["T1", "T3"]
    assert sorted(looked_up(graph, "Malat1")) == ["T1", "T2"]
    assert (
        derive([to("lnc-PAH-1:1", between=TO_LNCRNA)]).nodes["lncrna:Homo sapiens:lnc-pah-1:1"]["gene"] == "lnc-PAH-1"
    )


def test_one_symbol_in_two_species_is_two_lncrnas():
    sequences = entities("lncrna", name=["Malat1", "Xist"], sequence=["ACGU", "GGCC"])
    graph = derive(
        [links([("hsa-miR-1", "MALAT1"), ("mmu-miR-1", "Malat1"), ("mmu-miR-1", "Xist")], TO_LNCRNA), sequences]
    )
    found = {
        (node["species"], node["lowercase"]): node.get("sequence")
        for key, node in graph.nodes.items()
        if "lncrna" in key
    }
    assert found == {
        ("Homo sapiens", "malat1"): "ACGU",
        ("Mus musculus", "malat1"): None,
        ("Mus musculus", "xist"): "GGCC",
    }


def test_compounds_join_on_synonyms_and_identifiers():
    catalogue = entities(
        "ef",
        name=["doxorubicin", "other"],
        aliases=[["Adriamycin"], []],
        identifiers=[["drugbank:DB00997"], []],
        smiles=["CCO", "CCN"],
    )
    found, graph = partners(to("ADRIAMYCIN", "Doxorubicin (DOX)", "DB00997", "doxorubicin"), catalogue)
    assert found == ["doxorubicin"]
    assert [looked_up(graph, name) for name in ("adriamycin", "DOX", "db00997")] == [["doxorubicin"]] * 3
    twins = entities("ef", name=["CCl4", "Carbon tetrachloride"], identifiers=[["cid:5943"]] * 2)
    assert len(partners(to("CCl4", "Carbon tetrachloride"), twins)[0]) == 1


def test_what_only_looks_alike_stays_apart():
    catalogue = entities(
        "ef",
        name=["arsenic", "temozolomide", "trimetazidine", "aspirin", "caffeine"],
        aliases=[[], ["TMZ"], [], ["Anadin"], ["Anadin", "aspirin"]],
        smiles=["[As]", "CC", "CCC", "CCCC", "CCCCC"],
    )
    names = ["Arsenic (III)", "Arsenic (V)", "Radiation (UV)", "Radiation (gamma)", "Anadin", "aspirin", "caffeine"]
    assert partners(to(*names, "Trimetazidine (TMZ)"), catalogue)[0] == sorted([*names, "trimetazidine"])


def test_a_mixture_is_one_factor_in_either_order():
    assert partners(to("a + b", "B + A", "a"))[0] == ["a", "a + b"]


def test_a_run_of_ids_under_one_name_brings_no_strangers_structure():
    rows = entities(
        "ef",
        name=["DDT", "DDT", "DDT", "stranger"],
        identifiers=[["cid:13091"], ["cid:13089"], ["cid:13090"], ["cid:13090"]],
        smiles=["C", "ClCCCl", "CCN", "CCN"],
    )
    found, graph = partners(to("DDT", "stranger"), rows)
    assert found == ["DDT", "stranger"]
    assert (graph.nodes["ef:ddt"]["smiles"], graph.nodes["ef:ddt"]["identifiers"]) == ("ClCCCl", ["cid:13089"])
    assert "fill-down" in notes(graph)


def test_rows_that_disagree_on_a_structure_give_none_unless_one_is_a_salt():
    graph = derive([entities("ef", name=["x", "x", "y", "y"], smiles=["CCO", "CCN", "CCN.Cl", "NCC"])])
    assert ("smiles" in graph.nodes["ef:x"], graph.nodes["ef:y"]["smiles"]) == (False, "NCC")
    assert "different structures" in notes(graph)


def test_the_last_source_wins_and_says_so_but_side_information_never_does():
    first, second = (
        entities("ef", "first", name=["x"], smiles=["CCO"]),
        entities("ef", "second", name=["x"], smiles=["CCN"]),
    )
    side = entities("ef", "side", adds="none", name=["x", "unused"], smiles=["C", "CC"], atc=[["L01BC05"], []])
    graph = derive([first, second, side])
    assert [(node["smiles"], node["atc"]) for node in graph.nodes.values()] == [("CCN", ["L01BC05"])]
    assert "differs from that in first" in graph.readings[1].notes[0]


def test_did_you_mean():
    graph = derive([links([("hsa-miR-21-5p", "Gemcitabine"), ("hsa-miR-155-5p", "Cisplatin")])])
    known = [(node["name"], node["spellings"]) for node in graph.nodes.values()]
    assert lookup.suggestions("gemcitabin", known) == ["Gemcitabine"]
    assert lookup.suggestions("hsa-miR-155", known)[0] == "hsa-miR-155-5p"
    assert lookup.suggestions("zzzz", known) == []


def test_a_users_alias_outweighs_a_catalogue_in_which_it_is_ambiguous():
    catalogue = entities(
        "ef", "side", adds="none", name=["fluorouracil", "tegafur"], aliases=[["5-FU"]] * 2, smiles=["C", "N"]
    )
    own = entities("ef", name=["5-Fluorouracil"], aliases=[["5-FU"]])
    assert len(partners(to("5-FU", "5-Fluorouracil"), catalogue)[0]) == 2
    assert partners(to("5-FU", "5-Fluorouracil"), catalogue, own)[0] == ["5-Fluorouracil"]


def test_greek_letters_and_salts_are_spelt_either_way():
    assert len(partners(to("17β-estradiol", "17beta-Estradiol", "x hydrochloride", "X HCl"))[0]) == 2


def test_new_compounds_that_look_like_known_ones_are_pointed_out():
    known = links(
        [("miR-1", name) for name in ("Gemcitabine", "Trichostatin A (TSA)", "ethanol", "drug 1")], name="public"
    )
    structures = entities("ef", name=["ethanol", "spirit"], smiles=["CCO", "OCC"])
    graph = derive([known, structures, to("gemcitabin", "TSA", "spirit", "water", "drug 2", "GEMCITABINE")])
    found = [
        re.match(r"(.*) is a new compound. If it is (.*), join", text).groups()
        for text in lookalikes(graph, graph.readings[2])
    ]
    assert found == [("gemcitabin", "Gemcitabine"), ("spirit", "ethanol"), ("TSA", "Trichostatin A (TSA)")]


def test_a_link_to_a_gene_symbol_is_of_that_gene():
    graph = derive(
        [entities("lncrna", name=["T1", "T2"], gene="MALAT1"), links([("Malat1", "hypoxia")], ("lncrna", "ef"))]
    )
    assert graph.nodes["lncrna:Homo sapiens:malat1"]["gene"] == "MALAT1"


def test_unknown_species():
    assert "species not known here: kept apart, under that name (Humna)" in notes(
        derive([links([("miR-1", "x")], species="humna")])
    )
    with pytest.raises(MirlinkError, match="Did you mean mouse"):
        Species().checked("mosue")
    assert [Species().checked(name) for name in ("murine", "H. sapiens", "pan paniscus")] == [
        "Mus musculus",
        "Homo sapiens",
        "Pan paniscus",
    ]


@pytest.mark.parametrize(
    "sample", ["Liver", "S1 (Liver)", "liver_2", "Liver rep 3", "Liver (2)", "Liver (TPM)", "Liver1", "liver.R2"]
)
def test_samples_of_one_tissue(sample):
    assert names_of(sample)[-1].lower() == "liver"
