export function byId<T extends Element>(id: string, type: new () => T): T | undefined {
	const element = document.getElementById(id);
	return element instanceof type ? element : undefined;
}

/** Parses HTML that the server rendered. */
export function parse(html: string): DocumentFragment {
	const template = document.createElement("template");
	template.innerHTML = html;
	return template.content;
}

/** Shows a problem until it is clicked or, with "", takes it away. */
export function toast(message: string): void {
	const element = byId("toast", HTMLElement);
	if (!element) return;
	// A command or a file's name at the start keeps its spelling.
	element.textContent = message.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
	element.hidden = message === "";
	element.onclick = () => toast("");
}

/** Closes the open menus, other than one around `spared`, and reports whether there were any. */
export function closeMenus(spared?: Node): boolean {
	const menus = [...document.querySelectorAll("details.more[open]")].filter((menu) => !menu.contains(spared ?? null));
	for (const menu of menus) {
		if (menu.contains(document.activeElement)) menu.querySelector("summary")?.focus();
		menu.removeAttribute("open");
	}
	return menus.length > 0;
}

/**
 * Makes the children of an element match others. It keeps the nodes that it
 * can, and with them the focus, the selection, and what the user unfolded.
 */
export function morph(parent: Node, wanted: Node): void {
	let old = parent.firstChild;
	for (const next of [...wanted.childNodes]) {
		const match = counterpart(old, next);
		if (!match) {
			parent.insertBefore(next, old);
			continue;
		}
		removeUntil(old, match);
		old = match.nextSibling;
		update(match, next);
	}
	removeUntil(old, null);
}

/** Finds the node to keep for `next`: the one with its id, or else `first` if that is of its kind. */
function counterpart(first: ChildNode | null, next: Node): ChildNode | undefined {
	for (let old = first; old; old = old.nextSibling) {
		if (old.nodeName === next.nodeName && idOf(old) === idOf(next)) return old;
		if (!idOf(next)) break;
	}
	return undefined;
}

// A form's `id` property is its field of that name, so this reads the attribute.
function idOf(node: Node): string | null {
	return node instanceof Element ? node.getAttribute("id") : null;
}

function removeUntil(first: ChildNode | null, end: ChildNode | null): void {
	for (let node = first; node && node !== end; ) {
		const next: ChildNode | null = node.nextSibling;
		node.remove();
		node = next;
	}
}

/** The folds that the user has opened or closed, which the server then leaves alone. */
const touched = new WeakSet<Node>();

document.addEventListener("click", ({ target }) => {
	const fold = target instanceof Element && target.closest("summary")?.parentNode;
	if (fold) touched.add(fold);
});

function update(old: Node, next: Node): void {
	if (old.isEqualNode(next)) return;
	if (!(old instanceof Element && next instanceof Element)) {
		old.nodeValue = next.nodeValue;
		return;
	}
	for (const name of new Set([...old.getAttributeNames(), ...next.getAttributeNames()])) {
		const value = next.getAttribute(name);
		if (name === "open" && touched.has(old)) continue;
		if (value === null) old.removeAttribute(name);
		else if (value !== old.getAttribute(name)) old.setAttribute(name, value);
	}
	morph(old, next);
	if (old instanceof HTMLOptionElement) old.selected = old.defaultSelected;
}
