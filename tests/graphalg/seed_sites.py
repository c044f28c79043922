from mirlink.graphalg.sites import find, mature_guides


def counts(network, columns):
    """The number of sites of each of the ``TYPES``, for all rows against these columns."""
    transcripts = network.columns.sequences or [""] * network.shape[1]
    return find(mature_guides(network.rows), [transcripts[column] for column in columns]).counts().transpose(0, 2, 1)
