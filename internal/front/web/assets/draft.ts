// Keeps what was typed and attached in the browser's database, where it outlasts the tab and the server.

export interface Draft {
	text: string;
	images: File[];
}

/** What the server hands back to the editor; see `Draft` in package command. */
export interface Returned {
	editor?: string;
	images?: { mimeType: string; data: string }[];
}

export const blank: Draft = { text: "", images: [] };

export function draftOf({ editor = "", images = [] }: Returned): Draft {
	const files = images.map(({ mimeType, data }, i) => {
		const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
		return new File([bytes], `image ${i + 1}`, { type: mimeType });
	});
	return { text: editor, images: files };
}

/** Puts one draft in front of another, without what that already begins with. */
export function merge(front: Draft, back: Draft): Draft {
	const repeats = `${back.text}\n\n`.startsWith(`${front.text}\n\n`);
	const isNew = (image: File) => !back.images.some(({ name, size }) => name === image.name && size === image.size);
	return {
		text: repeats ? back.text : [front.text, back.text].filter(Boolean).join("\n\n"),
		images: [...front.images.filter(isNew), ...back.images],
	};
}

function result<T>(request: IDBRequest<T>): Promise<T> {
	return new Promise((resolve, reject) => {
		request.onsuccess = () => resolve(request.result);
		request.onerror = () => reject(request.error);
	});
}

let database: Promise<IDBDatabase> | undefined;

async function transaction(mode: IDBTransactionMode): Promise<IDBObjectStore> {
	if (!database) {
		const opening = indexedDB.open("tau");
		opening.onupgradeneeded = () => opening.result.createObjectStore("drafts");
		database = result(opening);
	}
	return (await database).transaction("drafts", mode).objectStore("drafts");
}

/** Returns the draft of an owner, which is the address of a session or a project. */
export async function loadDraft(owner: string): Promise<Draft> {
	const store = await transaction("readonly");
	const [text, images] = await Promise.all([
		result<string | undefined>(store.get([owner, "text"])),
		result<File[] | undefined>(store.get([owner, "images"])),
	]);
	return { text: text ?? "", images: images ?? [] };
}

/** Stores the given parts of a draft. They are apart so that a keystroke does not write the images again. */
export async function saveDraft(owner: string, parts: Partial<Draft>): Promise<void> {
	const store = await transaction("readwrite");
	for (const [name, part] of Object.entries(parts)) {
		if (part.length > 0) store.put(part, [owner, name]);
		else store.delete([owner, name]);
	}
	await new Promise((resolve, reject) => {
		store.transaction.oncomplete = resolve;
		store.transaction.onabort = () => reject(store.transaction.error);
		store.transaction.commit(); // at once, since the page may be about to go
	});
}

/**
 * Returns who owns a page's draft. A session in which nothing has been said ends
 * with the server, so its draft belongs to the project, for the next new session.
 */
export function ownerIn(page: Document): string {
	const project = page.querySelector<HTMLElement>("#composer")?.dataset.project;
	return project && !page.querySelector("#settled :is(.user, .earlier, .assistant)") ? project : location.pathname;
}

/** Returns a page's draft, together with any that was left for its address. */
export async function draftFor(page: Document): Promise<Draft> {
	const owner = ownerIn(page);
	const own = await loadDraft(location.pathname);
	if (owner === location.pathname) return own;
	const draft = merge(own, await loadDraft(owner));
	await saveDraft(owner, draft);
	await saveDraft(location.pathname, blank);
	return draft;
}
