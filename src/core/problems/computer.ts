import type { Catalogue } from "./explanation.ts";

export const computerProblems = {
  computer_needs_linux: {
    cause: "The local computer isolates the agent with bubblewrap, which only Linux has.",
    fix: "Run Factory on Linux, or in a Linux virtual machine.",
  },
  bubblewrap_missing: {
    cause: "The local computer needs bubblewrap, and `bwrap` is not on the `PATH`.",
    fix: "Install it: `sudo apt-get install bubblewrap`, or `sudo dnf install bubblewrap`.",
  },
  bubblewrap_too_old: {
    cause: "The local computer needs bubblewrap 0.8 or later.",
    fix: "Upgrade bubblewrap. Debian 12 and Ubuntu 24.04 ship a version that is new enough.",
  },
  user_namespaces_blocked: {
    cause: "bubblewrap could not isolate a computer, most often because this system blocks user namespaces.",
    fix:
      "On Ubuntu 24.04, install `apparmor-profiles` and run " +
      "`sudo apparmor_parser -r /usr/share/apparmor/extra-profiles/bwrap-userns-restrict`. " +
      "In Docker, start the container with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined " +
      "--security-opt systempaths=unconfined`. Elsewhere, check that `sysctl user.max_user_namespaces` is not 0.",
  },
  computer_program_missing: {
    cause: "A program that every computer needs does not run inside the local computer.",
    fix: "Install bash, coreutils and git under `/usr`, use an official build of Node, and run `npm install` again.",
  },
  computer_path_blocked: {
    cause: "Factory could not write a file in the computer, because a link, a folder or a permission is in the way.",
    fix: "Check that nothing which runs in the computer changes that path, then start the run again.",
  },
} satisfies Catalogue;
