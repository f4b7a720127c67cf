import { largeObjectsFolder } from "../core/checkout.ts";
import { places } from "./computer.ts";

// Git's two filters for LFS, in plain sh, so that a computer needs no git-lfs. They keep objects where it would.

export const largeObjects = `${places.objects}/${largeObjectsFolder}`;

/** `oid_in FILE` prints the hash that a pointer names, and `place_of HASH` where that object belongs. */
export const lfsFunctions = String.raw`
oid_in() {
  [ "$(wc -c < "$1")" -ge 1024 ] || sed -n '1{/^version https:..git-lfs/!q}; s/^oid sha256:\([0-9a-f]\{64\}\).*/\1/p' < "$1"
}
place_of() {
  echo "$(git rev-parse --git-common-dir)/lfs/objects/$(echo "$1" | sed -E 's|(..)(..).*|\1/\2/&|')"
}`;

const takeInput = `set -e${lfsFunctions}
input=$(mktemp)
trap 'rm -f "$input"' EXIT
cat > "$input"
oid=$(oid_in "$input")`;

/** Content to pointer. It keeps new content, so that a stash or a commit loses none. */
export const cleanFilter = `${takeInput}
if [ -n "$oid" ] || [ ! -s "$input" ]; then cat "$input"; exit; fi
oid=$(sha256sum < "$input" | cut -c -64)
echo "version https://git-lfs.github.com/spec/v1"
echo "oid sha256:$oid"
echo "size $(wc -c < "$input")"
[ -f "${largeObjects}/$oid" ] || install -D --mode=644 "$input" "$(place_of "$oid")"`;

/** Pointer to content. Anything else passes through. */
export const smudgeFilter = `${takeInput}
for source in "${largeObjects}/$oid" "$(place_of "$oid")" "$input"; do
  if [ -f "$source" ]; then cat "$source"; exit; fi
done`;
