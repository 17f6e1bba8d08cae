import type { Composer } from "./composer.ts";
import { byId, morph, parse, toast } from "./dom.ts";
import { go } from "./forms.ts";

/** All that has changed for the page; see `update` in events.go. */
interface Update {
	reset?: boolean;
	settled?: string;
	regions?: Record<string, string>;
	cursor: string;
	editor?: string;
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
	let source: EventSource | undefined;
	let retry: number | undefined;

	const connect = (): void => {
		source?.close();
		clearTimeout(retry);
		if (document.hidden) return;
		const cursor = settled?.dataset.cursor;
		source = new EventSource(cursor === undefined ? url : `${url}?cursor=${encodeURIComponent(cursor)}`);
		source.onopen = () => {
			if (document.body.dataset.link === "down") toast("");
			document.body.setAttribute("data-link", "up");
		};
		source.onerror = () => {
			if (source?.readyState === EventSource.CLOSED) toast(refused);
			document.body.setAttribute("data-link", "down");
			source?.close();
			retry = setTimeout(connect, retryMs);
		};
		source.onmessage = ({ data }: MessageEvent<string>) => {
			const update: Update = JSON.parse(data);
			const atEnd = log && log.scrollHeight - log.scrollTop - log.clientHeight < nearEnd;
			if (settled) settle(settled, update);
			apply(update, composer);
			if (atEnd || update.reset) log?.scrollTo(0, log.scrollHeight);
			if (update.go) {
				source?.close();
				go(update.go);
			}
		};
	};

	log?.scrollTo(0, log.scrollHeight);
	document.addEventListener("visibilitychange", connect);
	connect();
}

function settle(settled: HTMLElement, update: Update): void {
	if (update.reset) settled.replaceChildren();
	if (update.settled) settled.append(parse(update.settled));
	settled.dataset.cursor = update.cursor;
}

function apply(update: Update, composer: Composer | undefined): void {
	const focused = document.activeElement?.closest(".dock *"); // such as Stop, which goes when the run ends
	const asked = document.querySelector(".question");
	for (const [id, html] of Object.entries(update.regions ?? {})) {
		const region = document.getElementById(id);
		if (region) morph(region, parse(html));
		if (id === "heading") document.title = `${region?.textContent} · Tau`;
		if (id === "commands") composer?.suggest();
	}
	for (const output of document.querySelectorAll(".tool.running > pre")) output.scrollTo(0, output.scrollHeight);
	if (update.editor !== undefined) composer?.setText(update.editor);

	// A question's buttons never take the focus: a key meant for the editor must not approve anything.
	const question = document.querySelector<HTMLElement>(".question");
	if (question === asked && (!focused || focused.isConnected)) return;
	if (question) (question.querySelector<HTMLElement>("textarea, input:not([type=hidden])") ?? question).focus();
	else composer?.focus();
}
