// A browser sends a host's cookies to all its ports, so the key to Tau is not
// in one. It lies in the storage of this origin, and every request carries it
// in a header. See guard.go.

/** Is like `fetch`, with the key. It is read each time, since another tab may have brought a new one. */
export function call(url: string, init: RequestInit = {}): Promise<Response> {
	return fetch(url, { ...init, headers: { "Tau-Key": localStorage.getItem("key") ?? "" } });
}

/** Fetches the page that this empty one stands for. */
export async function fetchPage(): Promise<Document> {
	const { key } = document.body.dataset;
	if (key) {
		localStorage.setItem("key", key);
		history.replaceState(null, "", "/");
	}
	const response = await call(location.href);
	if (response.redirected) history.replaceState(null, "", response.url); // The page's links are relative.
	if (response.headers.get("Content-Type")?.startsWith("text/html"))
		return new DOMParser().parseFromString(await response.text(), "text/html");
	await save(response);
	return plainPage("The file is in your downloads.");
}

export function plainPage(text: string): Document {
	const page = document.implementation.createHTMLDocument("Tau");
	page.body.append(Object.assign(page.createElement("p"), { className: "empty", textContent: text }));
	return page;
}

/** Hands a response to the browser as a download. */
export async function save(response: Response): Promise<void> {
	const link = document.createElement("a");
	link.download = decodeURIComponent(response.headers.get("Tau-File-Name") ?? "");
	link.href = URL.createObjectURL(await response.blob());
	link.click();
	setTimeout(() => URL.revokeObjectURL(link.href), 60_000); // The browser does not say when it has read it.
}

/** Shows an image that takes the key to fetch. */
export async function showImage(image: HTMLImageElement): Promise<void> {
	image.src = URL.createObjectURL(await (await call(image.dataset.src ?? "")).blob());
}
