/**
 * The `owner/name` that a submodule's URL means, if it is a repository on the same GitHub as `parent`.
 * Only that name is ever used. The URL itself never reaches git.
 */
export function submoduleName(written: string, parent: string): string | undefined {
  const home = new URL(parent);
  const absolute = written.trim().replace(/^([\w.-]+@[\w.-]+):\/?/, "ssh://$1/");
  const base = /^\.\.?\//.test(absolute) ? `${parent}/` : undefined;
  if (!URL.canParse(absolute, base)) return undefined;

  const { protocol, host, hostname, pathname } = new URL(absolute, base);
  const overSsh = protocol === "ssh:" && hostname.toLowerCase() === home.hostname;
  const overWeb = ["https:", home.protocol].includes(protocol) && host === home.host;
  if (!overSsh && !overWeb) return undefined;
  return /^\/([\w-]+\/(?!\.+(?:git)?\/*$)[\w.-]+?)(?:\.git)?\/*$/.exec(pathname)?.[1];
}
