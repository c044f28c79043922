"""The similarities of compounds: by structure and by ATC code."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from mirlink.graphalg.matrices import dense, in_threads
from mirlink.graphalg.network import Floats, Indices, Shelf, incidence
from mirlink.graphalg.view import PairwiseView, View
from mirlink.progress import warn

MORGAN_RADIUS, MORGAN_BITS = 2, 2048
RASCAL_SECONDS, RASCAL_BOND_PAIRS = 1, 5_000
ATC_LEVELS = (1, 3, 4, 5, 7)
"""The length of a code at each level."""


def parent(smiles: str) -> Any:
    """The molecule without its salts and solvents, uncharged; None if RDKit cannot read it."""
    from rdkit import Chem, rdBase
    from rdkit.Chem.MolStandardize import rdMolStandardize

    with rdBase.BlockLogs():
        molecule = Chem.MolFromSmiles(smiles) if smiles else None
        if molecule is None or not molecule.GetNumAtoms():
            return None
        if "." in smiles:
            # The known counter-ions go first, since one such as tosylate can outweigh the drug.
            molecule = rdMolStandardize.FragmentRemover().remove(molecule)
            molecule = rdMolStandardize.LargestFragmentChooser().choose(molecule)
        molecule = rdMolStandardize.Uncharger().uncharge(molecule)
        Chem.SanitizeMol(molecule, catchErrors=True)
        return molecule


def skeleton(smiles: str) -> str:
    """One spelling for a compound's salts and stereoisomers; empty if RDKit cannot read it."""
    from rdkit import Chem

    return Chem.MolToSmiles(molecule, isomericSmiles=False) if (molecule := parent(smiles)) else ""


class JaccardView(View):
    """The mean Jaccard index over some families of sets, each an entities by members matrix of 0 and 1."""

    def __init__(self, families: Sequence[sparse.csr_array]) -> None:
        self._held = np.mean([np.diff(sets.indptr) > 0 for sets in families], axis=0)
        super().__init__(self._held > 0, inputs=[(sets.indptr, sets.indices) for sets in families])
        self._families = families

    def diagonal(self, members: Indices) -> Floats:
        return self._held[members]

    def _block(self, these: Indices, those: Indices) -> Floats:
        return self.against(those)(these)

    def against(self, those: Indices) -> Callable[[Indices], Floats]:
        fixed = [(sets, np.diff(sets.indptr), sets[those].T.tocsr()) for sets in self._families]

        def compare(these: Indices) -> Floats:
            total = np.zeros((len(these), len(those)))
            for sets, sizes, columns in fixed:
                shared = dense(sets[these] @ columns)
                total += shared / np.maximum(sizes[these, None] + sizes[those] - shared, 1)
            return total / len(fixed)

        return compare


def memberships(sets: Sequence[Sequence[Any]]) -> sparse.csr_array:
    """Entities by the members that any of their sets has, as 0/1."""
    members, columns = np.unique([member for members in sets for member in members], return_inverse=True)
    rows = np.repeat(np.arange(len(sets)), [len(members) for members in sets])
    return incidence(rows, columns, (len(sets), len(members)))


def atc_view(codes: Sequence[Sequence[str]]) -> View:
    """The mean over the five levels of the Jaccard index of two drugs' code prefixes."""
    return JaccardView(
        [memberships([[code[:size] for code in own if len(code) >= size] for own in codes]) for size in ATC_LEVELS]
    )


def morgan_view(smiles: Sequence[str], shelf: Shelf) -> View:
    """The Tanimoto index of Morgan fingerprints."""

    def fingerprints() -> sparse.csr_array:
        from rdkit.Chem import rdFingerprintGenerator

        generator = rdFingerprintGenerator.GetMorganGenerator(radius=MORGAN_RADIUS, fpSize=MORGAN_BITS)
        molecules = map(parent, smiles)
        return memberships([list(generator.GetFingerprint(one).GetOnBits()) if one else [] for one in molecules])

    return JaccardView([shelf.fetch("morgan", "\n".join(smiles), fingerprints)])


class RascalView(PairwiseView):
    """The Jaccard index of atoms and bonds, where the shared ones are those of RASCAL's largest common subgraph.

    A pair that cannot reach RASCAL's own threshold of similarity scores 0, which spares most of the searches.
    """

    def __init__(self, smiles: Sequence[str], shelf: Shelf) -> None:
        from rdkit import Chem

        super().__init__([Chem.MolToSmiles(one) if one else "" for one in map(parent, smiles)], shelf)

    @cached_property
    def _molecules(self) -> list[Any]:
        return [parent(text) for text in self._texts]

    def _compare(self, order: Indices, count: int) -> Floats:
        from rdkit import rdBase
        from rdkit.Chem import rdRascalMCES

        options = rdRascalMCES.RascalOptions()
        options.timeout, options.maxBondMatchPairs = RASCAL_SECONDS, RASCAL_BOND_PAIRS
        molecules = [self._molecules[number] for number in order]
        sizes = [molecule.GetNumAtoms() + molecule.GetNumBonds() for molecule in molecules]
        values = np.eye(count, len(order))

        def compare(row: int) -> int:
            unfinished = 0
            for column in range(row + 1, len(order)):
                first, second = sorted((row, column), key=order.__getitem__)
                for found in rdRascalMCES.FindMCES(molecules[first], molecules[second], options)[:1]:
                    shared = len(found.atomMatches()) + len(found.bondMatches())
                    values[row, column] = shared / (sizes[row] + sizes[column] - shared)
                    unfinished += found.timedOut
            return unfinished

        with rdBase.BlockLogs():
            unfinished = sum(in_threads(compare, range(count), "Finding common subgraphs"))
        if unfinished:
            warn(
                f"RASCAL ran out of time on {unfinished} pairs of compounds. They get the best subgraph found by then."
            )
        return values
