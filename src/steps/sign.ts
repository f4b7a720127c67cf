import type { Target } from "../core/state.ts";
import type { Signer } from "../git/sign.ts";
import { notaryOf } from "../github/notary.ts";
import type { Services } from "./services.ts";
import { once } from "./shelf.ts";
import type { Layer } from "./stack.ts";

/** The last of a signed copy of the layers. A round that is repeated has nothing signed twice. */
export async function sign(
  { github, artifacts }: Services,
  { place, runs }: Target,
  signer: Signer,
  layers: Layer[],
): Promise<string> {
  const notary = notaryOf(await github.installation(place.installationId), place);
  let top = layers[0]?.onto ?? "";
  for (const { attempt, commit } of layers) {
    const onto = top;
    top = await once(artifacts, attempt.id, `signed-${runs}-${commit}-${onto}.json`, () =>
      signer.copy(notary, commit, onto),
    );
  }
  // Another worker may have made it.
  await signer.fetch(top);
  return top;
}
