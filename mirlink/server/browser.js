// Runs before Neo4j Browser does, and puts mirlink's style and favourites where Browser looks for them.
// Whatever the user has added or changed is kept: only what still stands as we last left it is replaced.
function install({ style, favourites }) {
  const read = (key, otherwise) => {
    try {
      return JSON.parse(localStorage.getItem(key)) ?? otherwise;
    } catch {
      return otherwise;
    }
  };
  const write = (key, value) => localStorage.setItem(key, JSON.stringify(value));
  const last = read("mirlink.installed", { style: {}, favourites: {} });

  // The last rule that matches a node wins. So Browser's defaults come first, then ours in order, then the user's.
  const stored = read("neo4j.grass", {});
  const grass = { node: stored.node, relationship: stored.relationship, ...style, ...stored };
  for (const [selector, rule] of Object.entries(style)) {
    const changed = Object.entries(stored[selector] ?? {}).filter(([key, value]) => value !== last.style[selector]?.[key]);
    grass[selector] = { ...rule, ...Object.fromEntries(changed) };
  }
  write("neo4j.grass", grass);

  const folder = "mirlink";
  const kept = read("neo4j.documents", []).filter(({ id, content }) => content !== last.favourites[id]);
  const ours = Object.entries(favourites).map(([id, content]) => ({ id, content, folder }));
  write("neo4j.documents", [...kept, ...ours.filter(({ id }) => !kept.some((other) => other.id === id))]);
  const folders = read("neo4j.folders", []);
  if (!folders.some(({ id }) => id === folder)) write("neo4j.folders", [...folders, { id: folder, name: folder }]);

  // Left on, "Connect result nodes" would draw every REPORTED row, and every run's predictions, over a query's edges.
  if (!Object.keys(last.style).length) {
    write("neo4j.settings", { ...read("neo4j.settings", {}), autoComplete: false });
  }

  write("mirlink.installed", { style, favourites });
}
