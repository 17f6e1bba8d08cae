import EventEmitter, { on, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { inherits } from "node:util";
import { failure, show } from "./show.ts";

const order = [];
await new Promise((done) => {
	setTimeout(() => {
		setTimeout(() => done(order.push("timer")), 30);
		clearTimeout(Number(setTimeout(() => order.push("cleared"))));
		setImmediate(() => order.push("immediate"));
		queueMicrotask(() => order.push("microtask"));
		process.nextTick((word) => order.push(word), "tick");
	});
});
let ticks = 0;
await new Promise((done) => {
	const interval = setInterval(() => ++ticks === 3 && done(clearInterval(interval)), 1);
});
show(
	order,
	ticks,
	await sleep(1, "value"),
	await sleep(9999, 0, { signal: AbortSignal.abort() }).catch((error) => error.name),
);

function Old() {
	EventEmitter.call(this);
}
inherits(Old, EventEmitter);
const emitter = new Old();
const heard = [];
emitter.on("a", (n) => heard.push(`on${n}`)).prependOnceListener("a", (n) => heard.push(`once${n}`));
show(
	emitter.emit("a", 1),
	emitter.emit("a", 2),
	emitter.emit("toString"),
	heard,
	emitter.eventNames(),
	emitter.listenerCount("a"),
);
show(
	failure(() => emitter.emit("error", new RangeError())),
	failure(() => emitter.emit("error", 1)),
	emitter.removeAllListeners().eventNames(),
);
setImmediate(() => [emitter.emit("b", 1), emitter.emit("b", 2), emitter.emit("error", new Error("broke"))]);
try {
	for await (const args of on(emitter, "b")) show(args);
} catch (error) {
	show(error.message, emitter.eventNames());
}

const controller = new AbortController();
const either = AbortSignal.any([controller.signal, AbortSignal.timeout(99_999)]);
const aborted = once(either, "abort");
controller.abort();
show(
	(await aborted)[0].type,
	either.reason.name,
	either.reason instanceof Error,
	failure(() => either.throwIfAborted()),
);
