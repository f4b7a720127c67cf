import type { Settings } from "./settings.ts";

const packageRegistries: readonly string[] = [
  ...["registry.npmjs.org", "registry.yarnpkg.com", "repo.yarnpkg.com"],
  ...["pypi.org", "files.pythonhosted.org"],
  ...["proxy.golang.org", "sum.golang.org"],
  ...["index.crates.io", "static.crates.io"],
  ...["repo.maven.apache.org", "repo1.maven.org", "plugins.gradle.org", "plugins-artifacts.gradle.org"],
  ...["rubygems.org", "index.rubygems.org"],
  "api.nuget.org",
];

export function allowedHosts({ egress }: Settings): string[] {
  return [...new Set([...packageRegistries, ...egress])];
}
