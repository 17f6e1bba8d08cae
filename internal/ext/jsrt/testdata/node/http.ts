import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";
import { failure, show } from "./show.ts";

const left = Promise.withResolvers();
const routes = {
	"/echo": async (req, res) => {
		const { "content-length": length, "transfer-encoding": coding, "x-note": note, authorization } = req.headers;
		const body = await text(req);
		res.setHeader("Set-Cookie", ["a=1", "b=2"]);
		res.statusCode = 201;
		res.end(
			JSON.stringify([req.method, req.url, length, coding, note, authorization, req.headers["user-agent"], body]),
		);
	},
	"/held": (_, res) => {
		res.writeHead(200, { "Content-Type": "text/event-stream" }).write("first");
		res.on("close", () => left.resolve([res.writableFinished, failure(() => res.setHeader("a", "b"))]));
	},
	"/pipe": (req, res) => req.pipe(res),
	"/moved": (_, res) => res.writeHead(302, ["Location", "/echo"]).end(),
	"/cut": (_, res) => res.writeHead(200, { "Content-Length": 10 }).write("abc", () => res.destroy()),
	"/drop": (req) => req.socket.destroy(),
	"/silent": () => undefined,
};
const handle = (req, res) => routes[req.url.split("?")[0]](req, res);
const server = http.createServer(handle).listen(0, "127.0.0.1");
await once(server, "listening");
const base = `http://127.0.0.1:${server.address().port}`;

async function answer(request) {
	try {
		const [res] = await once(request, "response");
		const { "content-type": type, "set-cookie": cookies, location } = res.headers;
		return [res.statusCode, res.statusMessage, type, cookies, location, await text(res), res.complete];
	} catch (error) {
		return [error.code, error.message.replace(/:\d+$/, "")].slice(0, /CERT/.test(error.code) ? 1 : 2);
	}
}

show(await answer(http.get(`${base}/echo?a=%20|`, { auth: "u:p", headers: { "X-Note": ["x", "y"] } })));
show(await answer(http.request(new URL(`${base}/echo`), { method: "post" }).end("é")));
const streamed = http.request(`${base}/echo`, { method: "PUT" });
streamed.write("one");
show(await answer(streamed.end("two")));
show((await answer(http.request(`${base}/pipe`, { method: "POST" }).end(Buffer.alloc(3 << 20, "a"))))[5].length);
show(await answer(http.request(`${base}/echo`, { method: "HEAD" }).end()));
for (const path of ["/moved", "/cut", "/drop"]) show(await answer(http.get(base + path)));
show(await answer(http.get(process.env.TEST_CLOSED)));
show((await fetch(`${base}/moved`)).status);

const [held] = await once(http.get(`${base}/held`), "response");
show(String(await once(held, "data")), held.socket.remoteAddress);
held.destroy();
show(await left.promise);

const slow = http.get(`${base}/silent`, { timeout: 20 }).on("timeout", () => slow.destroy());
show(await answer(slow), await answer(http.get(`${base}/silent`, { signal: AbortSignal.timeout(20) })));
show(
	failure(() => http.get("https://127.0.0.1/")),
	failure(() => http.get(base, { headers: { a: "b\r\nc: d" } })),
	failure(() => http.get(base, { path: "/a b" })),
	http.STATUS_CODES[404],
);

server.on("upgrade", (req, socket) => {
	socket.write(`HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: ${req.headers.upgrade}\r\n\r\n`);
	socket.once("data", (data) => socket.end(`${data}!`));
});
const [, socket] = await once(http.get(base, { headers: { Connection: "Upgrade", Upgrade: "shout" } }), "upgrade");
socket.write("hey");
show(await text(socket));

const [cert, key] = ["cert.pem", "key.pem"].map((name) => readFileSync(`${process.env.TEST_KEYS}/${name}`));
const secure = https.createServer({ cert, key }, handle).listen(0, "127.0.0.1");
await once(secure, "listening");
for (const options of [
	{},
	{ ca: cert },
	{ ca: cert, servername: "other.test" },
	{ agent: new https.Agent({ rejectUnauthorized: false }) },
])
	show((await answer(https.get(`https://127.0.0.1:${secure.address().port}/echo`, options)))[0]);

for (const each of [server, secure]) {
	const closed = once(each.close(), "close");
	each.closeAllConnections();
	await closed;
}
show(server.listening);
