// The globals of a script, and the loop that runs it.

/** The functions of engine.go. Values cross as text, so that Go never runs a script's getters. */
interface Host {
	body(): () => Promise<unknown>;
	runJobs(): void;
	complete(): never;
	fail(reason: string): never;
	print(kind: "text" | "console" | "image", content: string): void;
	load(key: string): string | undefined;
	store(key: string, json: string): void;
	names(): string[];
	all(): object[];
	start(id: string, operation: string, json: string): void;
	wait(): { id: string; value?: unknown; error?: string };
}

declare const boot: <K extends keyof Host>(name: K) => Host[K];

const [print, start, fail, complete] = [boot("print"), boot("start"), boot("fail"), boot("complete")];
const [loadJSON, storeJSON, names] = [boot("load"), boot("store"), boot("names")];

/** Further requests wait here, where they count against the script's memory. */
const mostAtOnce = 32;
const waiting = new Map<string, [operation: string, json: string]>();
const unanswered = new Map<string, PromiseWithResolvers<unknown>>();
let lastId = 0;

function startWaiting(): void {
	for (const [id, request] of waiting) {
		if (unanswered.size - waiting.size >= mostAtOnce) return;
		waiting.delete(id);
		start(id, ...request);
	}
}

async function request(operation: string, value: unknown): Promise<unknown> {
	const [id, answer] = [String(++lastId), Promise.withResolvers()];
	waiting.set(id, [operation, JSON.stringify(value)]);
	unanswered.set(id, answer);
	startWaiting();
	return answer.promise;
}

function describe(error: Error): string {
	const frames = String(error.stack ?? "").split("\n");
	return [String(error), ...frames.filter((frame) => frame.includes("codemode.js"))].join("\n");
}

function toText(value: unknown): string {
	if (value instanceof Error) return describe(value);
	if (typeof value !== "object") return String(value);
	// JSON alone would show an error, such as the reason in a result of allSettled, as {}.
	return JSON.stringify(value, (_, each) => (each instanceof Error || typeof each === "bigint" ? String(each) : each));
}

function image(value: unknown): void {
	const { image_url: url = value, type, data } = Object(value);
	const base64 = type === "image" ? data : /^data:[^,]*;base64,(.*)$/is.exec(String(url?.url ?? url))?.[1];
	if (typeof base64 !== "string")
		throw new TypeError('image() takes a base64 data: URL, { image_url } or { type: "image", data, mimeType }');
	print("image", base64);
}

const isMember = (name: string | symbol): name is string => typeof name === "string" && !/^(then|toJSON)$/.test(name);

/** Any path of names can be called, as in `tools.github.search()`. Go works out which tool is meant. */
function toolAt(path: string): unknown {
	const call = (args: unknown = {}) => request(`tools.${path}`, args);
	return new Proxy(call, {
		get: (_, name) => (isMember(name) && !(name in call) ? toolAt(`${path}__${name}`) : Reflect.get(call, name)),
	});
}

const tools = new Proxy(
	{},
	{
		get: (_, name) => (isMember(name) ? toolAt(name) : undefined),
		has: (_, name) => names().includes(String(name)),
		ownKeys: () => [...new Set(names())],
		getOwnPropertyDescriptor: (_, name) =>
			names().includes(String(name))
				? { value: toolAt(String(name)), enumerable: true, configurable: true }
				: undefined,
	},
);

function checkKey(key: unknown): string {
	if (typeof key !== "string") throw new TypeError("A key of the store is a string");
	return key;
}

async function searchTools(query: string, options?: object): Promise<unknown> {
	const { found, note } = (await request("searchTools", [{ ...options, query }])) as { found: object[]; note: string };
	if (note) print("console", note);
	return found;
}

const log = (...values: unknown[]) => print("console", values.map(toText).join(" "));
const noModels = async () => {
	throw new Error("Tau has no image or decision models, so a script cannot use `models`");
};

Object.assign(globalThis, {
	tools,
	image,
	searchTools,
	text: (value: unknown) => print("text", toText(value)),
	console: { log, info: log, warn: log, error: log, debug: log },
	exit: complete,
	store: (key: unknown, value: unknown) => storeJSON(checkKey(key), JSON.stringify(value) ?? ""),
	load(key: unknown): unknown {
		const json = loadJSON(checkKey(key));
		return json && JSON.parse(json);
	},
	api: (...questions: unknown[]) => request("api", questions),
	describeTool: (name: string) => request("describeTool", [name]),
	describeNamespace: (name: string) => request("describeNamespace", [name]),
	models: Object.fromEntries(
		["getModelsOfType", "getAvailableOfType", "getModelOfType", "classify", "generateImages"].map((name) => [
			name,
			noModels,
		]),
	),
});
Object.defineProperty(globalThis, "ALL_TOOLS", { get: boot("all"), configurable: true });
// Atomics.wait would be a sleep that nothing can interrupt.
Reflect.deleteProperty(globalThis, "Atomics");

function run(): never {
	const [runJobs, wait] = [boot("runJobs"), boot("wait")];
	void boot("body")()()
		.then((value) => {
			if (value !== undefined) print("text", toText(value));
			complete();
		})
		// With no memory left even for an error, the engine throws null.
		.catch((thrown) => fail(thrown === null ? "null was thrown, which can mean: out of memory" : toText(thrown)));
	for (;;) {
		runJobs();
		if (unanswered.size === 0)
			fail("The script awaits a promise that can never settle: no call is running, and there are no timers.");
		const { id, value, error } = wait();
		if (error) unanswered.get(id)?.reject(new Error(error));
		else unanswered.get(id)?.resolve(value);
		unanswered.delete(id);
		startWaiting();
	}
}

run();
