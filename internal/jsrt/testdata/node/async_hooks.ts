import { AsyncLocalStorage } from "node:async_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { show } from "./show.ts";

const storage = new AsyncLocalStorage();
const work = async (delay) => {
	await sleep(delay);
	return [storage.getStore(), await new Promise((done) => setImmediate(() => done(storage.getStore())))];
};
void Promise.all([storage.run("a", work, 5), storage.run("b", work, 1), work(2)]).then(show);
