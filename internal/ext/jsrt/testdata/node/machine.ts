import { execFileSync, spawn } from "node:child_process";
import { pbkdf2 } from "node:crypto";
import channels from "node:diagnostics_channel";
import dns from "node:dns";
import { addAbortListener } from "node:events";
import os from "node:os";
import url from "node:url";
import { promisify } from "node:util";
import { isMainThread, parentPort } from "node:worker_threads";
import { show } from "./show.ts";

const uname = (flag) => execFileSync("uname", [flag], { encoding: "utf8" }).trim();
show(os.machine() === uname("-m"), os.version() === uname("-v"), os.release() === uname("-r"));
show(os.freemem() > 0, os.totalmem() > os.freemem(), os.uptime() > 0, os.loadavg().length, process.cpuUsage().user > 0);
show(
	Object.values(os.networkInterfaces())
		.flat()
		.find(({ address }) => address === "127.0.0.1"),
);
show(
	isMainThread,
	parentPort,
	await promisify(dns.lookup)("127.0.0.1"),
	await dns.promises.lookup("::1", { all: true }),
);

const child = spawn("no-such-program");
show(child.exitCode);
show(await new Promise((done) => child.on("error", (error) => done([error.code, child.exitCode]))));

const echo = spawn("sh", ["-c", "cat <&3 >&4"], { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
echo.stdio[3].end("both ways");
echo.stdio[4].on("data", (data) => show(String(data)));
show(await new Promise((done) => echo.on("close", done)));

const heard = [];
const note = (message, name) => heard.push(`${name} ${JSON.stringify(message)}`);
channels.subscribe("news", note);
channels.channel("news").publish(1);
show(channels.unsubscribe("news", note), channels.hasSubscribers("news"));
const tracing = channels.tracingChannel("job");
tracing.subscribe({ start: note, end: note, asyncEnd: note, error: note });
show(tracing.traceSync(() => 1));
show(await tracing.tracePromise(() => Promise.reject("bad"), {}).catch(String));
tracing.traceCallback((done) => done(null, 2), -1, {}, null, show);
show(heard);

for (const text of [
	"HTTP://u:p%20@Example.com:8080/a b?x=1&x=2#h",
	"/path?q=a+b",
	"//a/b",
	"https://[::1]",
	"file:///tmp/x",
	"a/b",
])
	show({ ...url.parse(text, text.startsWith("/")) });
show(
	url.format({ protocol: "https", hostname: "a.test", port: 1, pathname: "p", query: { a: [1, 2] } }),
	url.format(new URL("https://u@a.test/?q#f"), { fragment: false, auth: false }),
	[url.resolve("/a/b", "c"), url.resolve("a/b", "../c"), url.resolve("http://a.test/b", "/c")],
);

performance.mark("a", { startTime: 2 });
performance.mark("b", { startTime: 5 });
show(performance.measure("between", "a", "b").duration, performance.getEntriesByType("mark").length);
show((await promisify(pbkdf2)("p", "s", 2, 4, "sha1")).toString("hex"));
addAbortListener(AbortSignal.abort(), () => show("aborted"));
