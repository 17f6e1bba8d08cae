import { failure, show } from "./show.ts";

const server = process.env.TEST_SERVER;
const echo = async (init) => (await fetch(new Request(`${server}/echo`, { method: "POST", ...init }))).text();

show(
	await echo({ body: "é", headers: { "X-Note": "n" } }),
	await echo({ body: new URLSearchParams({ a: "b c" }) }),
	await echo({ body: Uint8Array.of(65) }),
);
const form = new FormData();
form.append("field", "value");
form.append("file", new Blob(["text"], { type: "text/plain" }), "a.txt");
show(await (await fetch(`${server}/form`, { method: "POST", body: form })).text());

const moved = await fetch(`${server}/moved`);
show(
	moved.status,
	moved.statusText,
	moved.ok,
	moved.redirected,
	moved.url.endsWith("/json"),
	moved.headers.getSetCookie(),
);
show(await moved.clone().json(), await moved.text(), moved.bodyUsed, await moved.text().catch((error) => error.name));
show(
	(await fetch(`${server}/moved`, { redirect: "manual" })).headers.get("Location"),
	(await fetch(`${server}/none`)).status,
);

// The server sends one chunk and then holds the response open.
const controller = new AbortController();
const reader = (await fetch(`${server}/held`, { signal: controller.signal })).body.getReader();
show(new TextDecoder().decode((await reader.read()).value));
setTimeout(() => controller.abort(), 5);
show(await reader.read().catch((error) => error.name));
for await (const chunk of (await fetch(`${server}/held`)).body) if (chunk.length > 0) break;
show(await fetch(`${server}/silent`, { signal: AbortSignal.timeout(20) }).catch((error) => error.name));
show(await fetch(process.env.TEST_CLOSED).catch((error) => [error.name, error.message, error.cause.code]));

const headers = new Headers([
	["B", "1"],
	["a", " 2 "],
	["b", "3"],
]);
show(
	[...headers],
	failure(() => headers.set("a", "x\ny")),
	await Response.json({ n: 1 }).json(),
	await new Response().text(),
);
