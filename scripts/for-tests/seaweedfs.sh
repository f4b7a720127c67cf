# The bucket is tested against a real S3-compatible server.
if ! have weed && [ ! -x node_modules/.cache/seaweedfs/bin/weed ]; then
  say "installing SeaweedFS, for the tests"
  { have micromamba && micromamba create -q -y -p "$PWD/node_modules/.cache/seaweedfs" -c conda-forge seaweedfs; } ||
    fail "the tests need SeaweedFS's weed on the PATH, or micromamba to fetch it. Install one, then run this again."
fi
