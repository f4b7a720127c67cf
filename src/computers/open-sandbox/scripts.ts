import { tailBytes } from "../computer.ts";
import { leastRoom } from "../full-disk.ts";
import { ensureWitness } from "./witness.ts";

// All of these run as the agent, so a link that leads one astray leads it nowhere that the agent could not go.

/** The exit code of a script that found a link, a folder or a permission in its way. */
export const blocked = 91;

/** execd makes an event of each line. */
const encode = "base64 --wrap=65536";

/** Keeps the command out of its own environment. */
const takeCommand = "command=$FACTORY_COMMAND; unset FACTORY_COMMAND";

/** Runs `$FACTORY_COMMAND` and prints the tail of its output, also when interrupted. A service may go on writing. */
export const runScript = `${takeCommand}
${ensureWitness}
log=$(mktemp /tmp/.output-XXXXXXXX) || exit
report() { tail --bytes=${tailBytes} "$log" | ${encode}; rm -f "$log"; }
trap 'report; kill -KILL 0' TERM
bash -c "$command" >> "$log" 2>&1
code=$?
report
exit $code`;

/** The exit code of `roomScript` on a full disk, where what it printed could be lost. */
export const noRoom = 92;

/** `stat` fills in the totals and what is free. A file system gives a total of 0 for what it does not count. */
export const roomScript = `
full=$(stat -f -c '(%b && %a * %S < ${leastRoom.bytes}) || (%c && %d < ${leastRoom.files})' .)
if (( full )); then exit ${noRoom}; fi`;

/** Holding the FIFO open for writing too keeps the process from seeing its end between two senders. */
export const startScript = `${takeCommand}
exec >> "$FACTORY_OUT" 2>> "$FACTORY_ERR"
${ensureWitness}
mkfifo "$FACTORY_IN" && bash -c "$command" <> "$FACTORY_IN"
rm -f "$FACTORY_IN"`;

/** Waits for as long as the process does not read: before it has started, and for ever once it has ended. */
export const sendScript = `
until [ -p "$FIFO" ]; do sleep 0.01; done
base64 --decode <<< "$BYTES" | dd of="$FIFO" conv=nocreat bs=64K status=none`;

export const readScript = `
[ -f "$FILE" ] && [ -r "$FILE" ] && [ "$(realpath -- "$FILE")" = "$FILE" ] || exit ${blocked}
set -o pipefail
dd if="$FILE" iflag=nofollow,nonblock,count_bytes count="$MAX_BYTES" bs=1M status=none | ${encode}`;

/** Makes `$TO_0` of the file `$FROM_0` or of `$BYTES_0`, and so on. It prints the number of one that it could not write. */
export const writeScript = `
set -o pipefail
content() { if [ -n "\${!from}" ]; then cat "\${!from}"; else base64 --decode <<< "\${!bytes}"; fi; }
for ((index = 0; index < COUNT; index++)); do
  from=FROM_$index bytes=BYTES_$index to=TO_$index
  folder=\${!to%/*}
  [ "$(realpath --canonicalize-missing -- "$folder")" = "$folder" ] &&
    content | install -D --no-target-directory --mode=644 -- /dev/stdin "\${!to}" || { echo $index; exit ${blocked}; }
done`;

/** The kernel signals every other process of the agent's in one step, so none escapes by forking. */
export const haltScript = "kill -KILL -1 2> /dev/null; true";
