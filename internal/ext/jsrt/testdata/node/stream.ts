import { once } from "node:events";
import net from "node:net";
import { finished, PassThrough, Readable, Transform, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { inherits } from "node:util";
import { show } from "./show.ts";

const written = [];
const slow = () =>
	new Writable({
		highWaterMark: 1,
		write: (chunk, _, done) => setImmediate(() => done(void written.push(String(chunk)))),
	});
const upper = new Transform({
	transform: (chunk, _, done) => done(null, String(chunk).toUpperCase()),
	flush: (done) => done(null, "!"),
});
await pipeline(
	Readable.from(["a", "b"]),
	upper,
	async function* (source) {
		for await (const chunk of source) yield* String(chunk);
	},
	slow(),
);
show(written, upper.destroyed, upper instanceof Writable, upper instanceof Readable);

const source = new PassThrough();
const broken = new Writable({ write: (_chunk, _, done) => done(new Error("full")) });
source.write("x");
show(await pipeline(source, broken).catch((error) => error.message), source.destroyed);

const events = [];
const through = new PassThrough({ encoding: "utf8" });
for (const name of ["data", "end", "finish", "close"]) through.on(name, (chunk) => events.push(chunk ?? name));
through.write(Buffer.from("你").subarray(0, 1));
through.end(Buffer.from("你").subarray(1));
await once(through, "close");
show(events.sort(), through.readable, through.writable);

function Counter() {
	Readable.call(this, { objectMode: true });
	this.n = 0;
}
inherits(Counter, Readable);
Counter.prototype._read = function () {
	this.push(this.n < 3 ? this.n++ : null);
};
show(await new Counter().toArray());

const paused = new PassThrough().end("abcde");
await once(paused, "readable");
show(String(paused.read(2)), String(paused.read()), paused.read());
show(await new Promise((done) => finished(new PassThrough().destroy(), (error) => done(error.code))));

const server = net.createServer((socket) => socket.pipe(socket)).listen(0, "127.0.0.1");
await once(server, "listening");
const { port } = server.address();
const client = net.createConnection({ port, host: "127.0.0.1" });
client.end("echo");
show((await client.setEncoding("utf8").toArray()).join(""), net.isIP("::1"), net.isIPv4("1.2.3"));
await new Promise((done) => server.close(done));
show((await once(net.connect(port, "127.0.0.1"), "error"))[0].code);

const [left, right] = ReadableStream.from(["é", "ü"])
	.pipeThrough(new TextEncoderStream())
	.pipeThrough(new TextDecoderStream())
	.tee();
const collected = [];
await left.pipeTo(new WritableStream({ write: (chunk) => void collected.push(chunk) }));
show(
	collected,
	await right
		.getReader()
		.read()
		.then(({ value }) => value),
	right.locked,
);
