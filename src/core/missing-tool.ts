const onLocal = new Map([
  ["uv", "install uv with `UV_INSTALL_DIR=/usr/local/bin`"],
  ["go", "unpack Go into /usr/local/go"],
  ["cargo", "install Rust under /usr/local with its standalone installer, since ~/.cargo is out of sight"],
  ["initdb", "install the package `postgresql`"],
]);

/** How bash and dash say it. */
const notFound = /(?:line \d+|: \d+): (?:exec: )?([\w.+-]{1,60}): (?:command )?not found$/m;

/** What to do about the program that a command's output says is missing, if there is one. */
export function remedyOf(output: string): string | undefined {
  const program = notFound.exec(output)?.[1];
  if (!program) return undefined;
  return (
    `This computer has no ${program}. Install it in \`setup\`, or ask the admin to add it. ` +
    `For the local computer, ${onLocal.get(program) ?? "install it under /usr"}. ` +
    "On OpenSandbox, add it to the image: see sandbox-templates/README.md."
  );
}
