/**
 * A script that gives a work tree a lockfile with one dependency, `dep`, which `npm ci` installs with no registry.
 * `install` is that package's install script, in JavaScript.
 */
export function vendorPackage(install: string): string {
  const manifest = { name: "dep", version: "1.0.0", scripts: { install: "node install.js" } };
  const dependencies = { dep: "file:dep.tgz" };
  const packages = {
    "": { name: "shop", dependencies },
    "node_modules/dep": { version: "1.0.0", resolved: "file:dep.tgz", hasInstallScript: true },
  };
  const files = {
    "package/package.json": JSON.stringify(manifest),
    "package/install.js": install,
    "package.json": JSON.stringify({ name: "shop", dependencies }),
    "package-lock.json": JSON.stringify({ name: "shop", lockfileVersion: 3, packages }),
    ".npmrc": "offline=true\naudit=false\nfund=false\nupdate-notifier=false\n",
    ".gitignore": "node_modules\nbuilt\n",
  };
  const writes = Object.entries(files).map(([path, text]) => `base64 -d <<< ${btoa(text)} > ${path}`);
  return ["mkdir package", ...writes, "tar czf dep.tgz package", "rm -r package"].join("; ");
}
