import { call, save } from "./access.ts";
import type { Composer } from "./composer.ts";
import { byId, closeMenus, morph, parse, toast } from "./dom.ts";
import { draftOf, loadDraft, merge, type Returned, saveDraft } from "./draft.ts";

/** What to do after a form; see `outcome` in call.go. */
interface Outcome extends Returned {
	go?: string;
	download?: boolean;
}

export const unreachable = "Tau cannot be reached. Is tau web still running?";

/** How many forms await their outcome, which may have text for the page that comes next. */
let pending = 0;
let destination: string | undefined;

/** Goes to another page, once no form is pending. */
export function go(url: string): void {
	destination = url;
	if (pending === 0) location.assign(url);
}

/** Returns what `read` makes of a response or, having shown the problem, undefined. */
async function receive<T>(
	url: string,
	init: RequestInit,
	read: (from: Response) => Promise<T>,
): Promise<T | undefined> {
	try {
		const response = await call(url, init);
		if (response.ok) return await read(response);
		const text = (await response.text()).trim();
		const isPage = response.headers.get("Content-Type")?.startsWith("text/html");
		if (text !== "cancelled") toast(isPage ? (parse(text).querySelector("#problem")?.textContent ?? "") : text);
	} catch {
		toast(unreachable);
	}
	return undefined;
}

const request = (url: string, init: RequestInit) => receive(url, init, (response) => response.text());

export const download = (url: string) => receive(url, {}, save);

/** Posts a form, and returns its outcome if it worked. */
async function post(url: string, body: FormData): Promise<Outcome | undefined> {
	toast("");
	pending++;
	const text = await request(url, { method: "POST", body });
	pending--;
	return text === undefined ? undefined : JSON.parse(text || "{}");
}

/** Posts a form, carries out the outcome, and reports whether it worked. */
export async function submit(url: string, body: FormData, composer: Composer | undefined): Promise<boolean> {
	const outcome = await post(url, body);
	const next = outcome?.go === location.pathname ? undefined : outcome?.go;
	if (next && outcome?.download) {
		await download(next);
	} else if (next) {
		const returned = draftOf(outcome ?? {});
		if (returned.text || returned.images.length > 0) await saveDraft(next, merge(returned, await loadDraft(next)));
		location.assign(next);
	} else {
		composer?.restore(draftOf(outcome ?? {}));
		if (destination) go(destination);
	}
	return outcome !== undefined;
}

/** Brings a page's content up to date in place, which keeps the focus and the scroll position. */
export async function refresh(content: HTMLElement): Promise<void> {
	const { source } = content.dataset;
	const html = await request(source ?? location.href, { method: source ? "POST" : "GET" });
	if (html === undefined) return;
	const fresh = parse(html);
	morph(content, fresh.getElementById(content.id) ?? fresh);
	for (const form of content.querySelectorAll("form")) form.reset();
	const [recent, freshRecent] = [byId("recent", HTMLElement), fresh.getElementById("recent")];
	if (recent && freshRecent) morph(recent, freshRecent);
}

/** Replaces a button by what it names, and keeps what follows it still on the screen. */
export async function load(button: HTMLElement, url: string): Promise<void> {
	if (button.ariaBusy) return;
	button.ariaBusy = "true";
	const html = await request(url, { method: "GET" });
	button.ariaBusy = null;
	if (html === undefined) return;
	const next = button.nextElementSibling;
	const before = next?.getBoundingClientRect().top ?? 0;
	button.replaceWith(parse(html));
	next?.closest(".scroll")?.scrollBy(0, next.getBoundingClientRect().top - before);
}

/** Sends every form but the composer without leaving the page. */
export function handleForms(composer: Composer | undefined): void {
	// The arrow keys run through a list's choices faster than the server answers, and the last must win.
	let choosing = Promise.resolve();
	// The first half of a double click may bring another question or row under the pointer.
	document.addEventListener(
		"click",
		(event) => {
			if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest("button")) return;
			event.preventDefault();
			event.stopPropagation();
		},
		{ capture: true },
	);
	document.addEventListener("submit", (event) => {
		const { target: form, submitter } = event;
		// A field hides the form's property of the same name, so these read attributes.
		if (!(form instanceof HTMLFormElement) || form.getAttribute("method") !== "post" || event.defaultPrevented) return;
		event.preventDefault();
		const url = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
		const body = new FormData(form, submitter);
		const question = submitter?.dataset.confirm;
		if (!submitter) {
			choosing = choosing.then(async () => {
				if (!(await send(form, url, body, composer))) form.reset();
			});
		} else if (!form.ariaBusy && (!question || confirm(question))) {
			closeMenus();
			void send(form, url, body, composer);
		}
	});
	document.addEventListener("change", ({ target }) => {
		const control = target instanceof HTMLSelectElement || target instanceof HTMLInputElement;
		if (control && "submit" in target.dataset) target.form?.requestSubmit();
	});
}

/** Sends a form. If it is part of a page's content, that then shows what became of it. */
async function send(form: HTMLFormElement, url: string, body: FormData, composer?: Composer): Promise<boolean> {
	const content = form.closest<HTMLElement>("#content");
	const stays = content && !form.hasAttribute("data-leaves");
	form.ariaBusy = "true";
	form.dataset.sent = "true";
	const worked = stays ? (await post(url, body)) !== undefined : await submit(url, body, composer);
	if (worked && stays) await refresh(content);
	form.ariaBusy = null;
	return worked;
}
