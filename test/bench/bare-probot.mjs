import { createServer } from "node:http";
import { createNodeMiddleware, createProbot } from "probot";

// The least that a Probot app can do with a webhook. It prints its port.

const middleware = await createNodeMiddleware((app) => app.on("issues", () => {}), { probot: createProbot() });
const server = createServer(middleware).listen(0, "127.0.0.1", () => console.log(server.address().port));
