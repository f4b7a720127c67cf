import { expect } from "vitest";
import { approve, run, write } from "../../playground/model/steps.ts";
import { test } from "../support/world.ts";

const jpeg = Buffer.from(
  "/9j/2wBDAAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQH/wAALCAAIAAgBAREA/8QAFAABAAAAAAAAAAAAAAAAAAAAAP/EABQQAQAAAAAAAAAAAAAAAAAAAAD/2gAIAQEAAD8AP//Z",
  "base64",
);

test("case 8: the model sees a private issue's screenshots in their true type, and nothing hidden", async ({
  world,
}) => {
  const { maintainer, outsider, model, github } = world;
  async function upload(body: BodyInit = jpeg): Promise<string> {
    const headers = { authorization: `token ${github.tokens.maintainer}`, "content-type": "image/png" };
    const url = `${github.api}/repos/${github.repo}/user-attachments/assets`;
    return (await (await fetch(url, { method: "POST", headers, body })).json()).href;
  }
  await github.commit({ ".github/factory.yml": "checks: [test -f a.txt]\n" });
  const [shot, second, hidden, foreign, broken] = await Promise.all([
    upload(),
    upload(),
    upload(),
    upload(),
    upload("No"),
  ]);
  const body = `![SECRET.png](${shot}) <!-- SECRET ${hidden} --> Keep \`<!-- this -->\`. ${broken}`;
  const issue = await maintainer.opens({ title: "Match the de\u200bsign", body, assignees: ["maintainer"] });
  await maintainer.comments(issue, `<img alt="SECRET" src="${second}">\n\n[//]: # (SECRET)`);
  await outsider.comments(issue, `![](${foreign})`);
  const reads = "for p in '' /comments; do gh api repos/{owner}/{repo}/issues/1$p; done";
  model.script(
    run(`${reads}; grep 'test -f' ~/packet/prompt.md; ls ~/packet/images`),
    write("a.txt", "a"),
    approve("Done"),
  );
  await maintainer.labels(issue);
  await world.settle();

  const first = model.request(1);
  expect(JSON.stringify(first.body.input).match(/data:image\/\w+/g)).toEqual(["data:image/jpeg", "data:image/jpeg"]);
  expect(first.text).toContain(`${broken} could not be fetched`);
  const { text } = model.request(2);
  expect(text).toContain("test -f a.txt\n1.jpg\n3.jpg");
  expect(text.match(/Match the design|Keep `<!-- this -->`/g)).toHaveLength(4);
  expect(text).not.toMatch(/SECRET|jwt=/);
  expect(github.pullRequests()).toHaveLength(1);
});
