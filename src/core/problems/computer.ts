import type { Catalogue } from "./explanation.ts";

export const computerProblems = {
  setup_failed: {
    cause: "The repository's setup fails on the base branch, so no agent was started.",
    fix:
      "Mend it there, or set `setup` in `.github/factory.yml`, then start the run again. " +
      "If a program is missing, ask the admin to add it to the computers.",
  },
  service_failed: {
    cause: "A service that the repository's settings name did not come up, so no agent was started.",
    fix: "Mend its entry under `services` in `.github/factory.yml`, try it with `factory check`, then start the run again.",
  },
  image_needs_open_sandbox: {
    cause: "The repository's settings name an `image`, but the local computer has none: it runs the host's programs.",
    fix:
      "Remove `image` from `.github/factory.yml`, or ask the admin for a worker with `OPEN_SANDBOX_URL`, " +
      "which `workerLabels` can choose. Then start the run again.",
  },
  image_not_allowed: {
    cause: "The repository's settings name an `image` that the admin has not allowed.",
    fix: "Choose an allowed one, or ask the admin to add it to `FACTORY_OTHER_IMAGES`. Then start the run again.",
  },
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
  computer_disk_full: {
    cause: "A command failed in a computer while its disk was full.",
    fix: "Free some space on the computer's host.",
  },
  sandbox_server_unreachable: {
    cause: "The OpenSandbox server cannot be reached.",
    fix: "Check that it runs, and that `OPEN_SANDBOX_URL` is its address as this worker sees it.",
  },
  sandbox_server_failed: {
    cause: "The OpenSandbox server answered with an error, or with something that is not its API.",
    fix: "Read its log and that of any proxy before it, and check that `OPEN_SANDBOX_URL` is its address.",
  },
  sandbox_key_refused: {
    cause: "The OpenSandbox server does not accept Factory's key.",
    fix: "Set `OPEN_SANDBOX_API_KEY` to the server's `api_key`.",
  },
  sandbox_request_refused: {
    cause: "The OpenSandbox server refused to create a computer.",
    fix:
      'In its configuration, set `docker.network_mode = "bridge"` and `egress.image`, and make ' +
      "`server.max_sandbox_timeout_seconds` at least `FACTORY_ATTEMPT_SECONDS` + `FACTORY_KEEP_SECONDS` + 900.",
  },
  sandbox_image_missing: {
    cause: "The OpenSandbox server does not have an image that a computer needs, and could not pull it.",
    fix: "Build the image in `sandbox-templates/` on the server's Docker, or set `FACTORY_IMAGE` to one that it can pull.",
  },
  sandbox_image_unfit: {
    cause: "The computer's image lacks something that Factory needs.",
    fix:
      "Base `FACTORY_IMAGE` on the image in `sandbox-templates/`. " +
      "It needs bash, GNU coreutils, setsid, git and Node, and root as its user.",
  },
  sandbox_gateway_unreachable: {
    cause: "A computer cannot reach the gateway.",
    fix:
      "Set `FACTORY_GATEWAY_URL` to the gateway's address as a container sees it, and have the gateway listen there " +
      "with `FACTORY_GATEWAY_HOST` and `FACTORY_GATEWAY_PORT`.",
  },
  egress_not_enforced: {
    cause: "The OpenSandbox server does not enforce network policies: a computer that is allowed nothing got out.",
    fix: 'In its configuration, set `egress.mode = "dns+nft"`, and restart it.',
  },
} satisfies Catalogue;
