import { call } from "./access.ts";
import type { Composer } from "./composer.ts";
import { byId, morph, parse, toast } from "./dom.ts";
import { draftOf, type Returned } from "./draft.ts";
import { go } from "./forms.ts";
import { keepingInput } from "./question.ts";

/** New text, or the start and the end, in bytes, of text that the region had. */
type Piece = string | [number, number];

/** All that has changed for the page; see `update` in events.go. */
interface Update extends Returned {
	reset?: boolean;
	settled?: string;
	regions?: Record<string, string>;
	patches?: Record<string, Piece[]>;
	cursor: string;
	go?: string;
}

const refused = "This session is gone, or tau web was restarted. If so, open the address that it printed.";
const retryMs = 1000;
/** How near the end, in pixels, the user must be for the log to scroll along. */
const nearEnd = 60;

/**
 * Keeps the page up to date. A hidden page disconnects, since browsers allow
 * few connections to one server; it catches up from its cursor when it is back.
 */
export function follow(url: string, composer: Composer | undefined): void {
	const settled = byId("settled", HTMLElement);
	const log = byId("log", HTMLElement);
	let connection: AbortController | undefined;

	const listen = async (signal: AbortSignal): Promise<void> => {
		const query = new URLSearchParams({ patches: "1", ...(settled && { cursor: settled.dataset.cursor ?? "" }) });
		const response = await call(`${url}?${query}`, { signal });
		if (!response.ok) return toast(refused);
		if (document.body.dataset.link === "down") toast("");
		document.body.dataset.link = "up";
		for await (const update of updatesIn(response)) {
			const atEnd = log && log.scrollHeight - log.scrollTop - log.clientHeight < nearEnd;
			if (settled) settle(settled, update);
			keepingInput(composer, () => apply(update, composer));
			if (atEnd) log?.scrollTo(0, log.scrollHeight);
			if (update.go) {
				connection?.abort();
				go(update.go);
			}
		}
	};

	const connect = async (): Promise<void> => {
		connection?.abort();
		connection = new AbortController();
		for (const { signal } = connection; !document.hidden && !signal.aborted; ) {
			await listen(signal).catch(() => {}); // Every end of the stream is treated alike.
			if (signal.aborted) return;
			document.body.dataset.link = "down";
			await new Promise((resolve) => setTimeout(resolve, retryMs));
		}
	};

	log?.scrollTo(0, log.scrollHeight);
	document.addEventListener("visibilitychange", connect);
	void connect();
}

/** Reads server-sent events, which `EventSource` would, but without the key. It turns patches into regions. */
async function* updatesIn(response: Response): AsyncGenerator<Update> {
	const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
	const known: Record<string, string> = {};
	let unfinished = "";
	for (let read = await reader?.read(); read?.value !== undefined; read = await reader?.read()) {
		const lines = read.value.split("\n");
		lines[0] = unfinished + lines[0];
		unfinished = lines.pop() ?? "";
		for (const line of lines.filter(Boolean)) {
			const update: Update = JSON.parse(line.slice("data: ".length));
			update.regions ??= {};
			for (const [id, pieces] of Object.entries(update.patches ?? {})) update.regions[id] = patch(known[id], pieces);
			Object.assign(known, update.regions);
			yield update;
		}
	}
}

function patch(old: string | undefined, pieces: Piece[]): string {
	const bytes = new TextEncoder().encode(old);
	const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
	return pieces.map((piece) => (typeof piece === "string" ? piece : decoder.decode(bytes.subarray(...piece)))).join("");
}

function settle(settled: HTMLElement, update: Update): void {
	const items = parse(update.settled ?? "");
	if (update.reset) morph(settled, items);
	else settled.append(items);
	settled.dataset.cursor = update.cursor;
}

function apply(update: Update, composer: Composer | undefined): void {
	for (const [id, html] of Object.entries(update.regions ?? {})) {
		const region = document.getElementById(id);
		if (region) morph(region, parse(html));
		if (id === "heading") document.title = `${region?.textContent} · Tau`;
		// The latest notice, or the question, must not hide below earlier notices.
		if (id === "board") region?.lastElementChild?.scrollIntoView({ block: "nearest" });
		if (id === "commands") composer?.suggest();
	}
	for (const output of document.querySelectorAll(".tool.running > pre")) output.scrollTo(0, output.scrollHeight);
	if (update.settled || update.reset) composer?.followOwner();
	composer?.restore(draftOf(update));
}
