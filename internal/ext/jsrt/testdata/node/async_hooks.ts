import { AsyncLocalStorage } from "node:async_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { show } from "./show.ts";

const storage = new AsyncLocalStorage();
const work = async (delay) => {
	await sleep(delay);
	return [storage.getStore(), await new Promise((done) => setImmediate(() => done(storage.getStore())))];
};
show(await Promise.all([work(3), storage.run("a", work, 5), storage.run("b", work, 1), work(2)]));

async function* steps() {
	yield storage.getStore();
	await null;
	await Promise.reject(new Error("no")).catch(() => undefined);
	yield storage.getStore();
}
async function walk() {
	const seen = [];
	for await (const step of steps()) seen.push(step, storage.getStore());
	for await (const _ of [Promise.resolve(1), 2]) seen.push(storage.getStore());
	try {
		await Promise.reject(new Error("no"));
	} catch {
		seen.push(storage.getStore());
	}
	// biome-ignore lint/suspicious/noThenProperty: it stands for a query builder
	seen.push(await { then: (done) => done(storage.getStore()) });
	return seen.join();
}
show(await Promise.all([storage.run("x", walk), walk(), storage.run("y", walk)]), storage.getStore());
show(typeof Object.getPrototypeOf(steps).prototype.next, steps.constructor.name, walk.constructor.name);

const shared = sleep(1);
const entered = async (name) => {
	await shared;
	storage.enterWith(name);
	await shared;
	return storage.getStore();
};
show(await Promise.all([storage.run(0, entered, "p"), storage.run(0, entered, "q")]), storage.getStore());
