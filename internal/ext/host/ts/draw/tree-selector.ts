import { watch } from "../host/patches.ts";
import { contentText } from "../pi-ai/transcript.ts";
import { getKeybindings, Input, replaceControlCharacters } from "../pi-tui/index.ts";
import type { SessionEntry, SessionTreeNode } from "../types/session.ts";
import { Dialog } from "./dialogs.ts";
import { SearchList } from "./search-list.ts";

const FILTERS = ["default", "no-tools", "user-only", "labeled-only", "all"] as const;
type Filter = (typeof FILTERS)[number];

/** The ends of the names of the filters' key actions, in the same order. */
const FILTER_ACTIONS = ["default", "noTools", "userOnly", "labeledOnly", "all"];

interface Row {
	node: SessionTreeNode;
	/** How many forks lie above it. */
	depth: number;
	startsBranch: boolean;
	kind: string;
	text: string;
}

function describe(entry: SessionEntry): Pick<Row, "kind" | "text"> {
	const source = entry.type === "message" ? entry.message : entry;
	const kind = "role" in source ? source.role : source.type;
	if ("content" in source) return { kind, text: contentText(source.content) };
	if ("summary" in source) return { kind, text: source.summary };
	return { kind, text: "command" in source ? source.command : "" };
}

/** It uses a stack of its own, since a long session is as deep as it is long. */
function rowsOf(roots: SessionTreeNode[]): Row[] {
	const rows: Row[] = [];
	const below = (nodes: SessionTreeNode[], depth: number) =>
		nodes
			.toReversed()
			.map((node) => ({ node, depth: depth + Number(nodes.length > 1), startsBranch: nodes.length > 1 }));
	const stack = below(roots, 0);
	for (let next = stack.pop(); next; next = stack.pop()) {
		rows.push({ ...next, ...describe(next.node.entry) });
		stack.push(...below(next.node.children, next.depth));
	}
	return rows;
}

function passes({ node, kind, text }: Row, filter: Filter): boolean {
	if (filter === "all") return true;
	if (filter === "user-only") return kind === "user";
	if (filter === "labeled-only") return !!node.label;
	if (kind === "toolResult") return filter === "default";
	return kind !== "system" && text !== "";
}

class TreeList extends SearchList<Row> {
	declare onSelect?: (entryId: string) => void;
	readonly #rows: Row[];
	readonly #leafId: string | null;
	#filter: Filter;

	constructor(tree: SessionTreeNode[], leafId: string | null, rows: number, selectedId: string | null, filter: Filter) {
		const label = ({ node, depth, startsBranch, kind, text }: Row) => {
			const indent = "  ".repeat(Math.max(depth - Number(startsBranch), 0)) + (startsBranch ? "├ " : "");
			const marks = (node.entry.id === leafId ? "● " : "") + (node.label ? `[${node.label}] ` : "");
			return indent + replaceControlCharacters(`${marks}${kind}: ${text.slice(0, 500)}`);
		};
		super({ rows, label, ordered: true, searched: ({ node, kind, text }) => `${node.label ?? ""} ${kind} ${text}` });
		this.#rows = rowsOf(tree);
		this.#leafId = leafId;
		this.#filter = filter;
		this.onChoose = ({ node }) => this.onSelect?.(node.entry.id);
		this.#show(selectedId);
	}

	getSearchQuery(): string {
		return this.search.getValue();
	}

	getSelectedNode(): SessionTreeNode | undefined {
		return this.selected?.node;
	}

	updateNodeLabel(entryId: string, label: string | undefined): void {
		const row = this.#rows.find(({ node }) => node.entry.id === entryId);
		if (row) row.node.label = label;
	}

	override handleInput(data: string): void {
		const is = (action: string) => getKeybindings().matches(data, `app.tree.filter.${action}`);
		const step = Number(is("cycleForward")) - Number(is("cycleBackward"));
		const next = step
			? (FILTERS.indexOf(this.#filter) + step + FILTERS.length) % FILTERS.length
			: FILTER_ACTIONS.findIndex(is);
		if (next < 0) {
			super.handleInput(data);
			return;
		}
		this.#filter = FILTERS[next];
		this.#show(this.selected?.node.entry.id ?? this.#leafId);
	}

	/** Puts the cursor on an entry or, if that is not shown, on the nearest one above it. */
	#show(selectedId: string | null): void {
		const parents = new Map(this.#rows.map(({ node: { entry } }) => [entry.id, entry.parentId]));
		const path = new Set<string>();
		for (let id = selectedId; id && !path.has(id); id = parents.get(id) ?? null) path.add(id);
		const isSilentLeaf = ({ node, kind }: Row) => kind === "assistant" && node.entry.id === this.#leafId;
		const shown = (row: Row) => passes(row, this.#filter) || (this.#filter === "default" && isSilentLeaf(row));
		this.setItems(this.#rows.filter(shown), ({ node }) => path.has(node.entry.id));
	}
}

/** Picks an entry of a session's tree, with the search, the filters and the labels of `/tree`. */
export class TreeSelectorComponent extends Dialog<TreeList> {
	declare onCopy?: (text: string | undefined) => void;
	readonly #onLabel: ((entryId: string, label: string | undefined) => void) | undefined;
	#labelInput: Input | undefined;

	constructor(
		tree: SessionTreeNode[],
		leafId: string | null,
		terminalHeight: number,
		onSelect: (entryId: string) => void,
		onCancel: () => void,
		onLabelChange?: (entryId: string, label: string | undefined) => void,
		selectedId?: string,
		filter: Filter = "default",
	) {
		const rows = Math.max(Math.floor(terminalHeight / 2), 5);
		super("Session tree", new TreeList(tree, leafId, rows, selectedId ?? leafId, filter), onCancel);
		this.#onLabel = onLabelChange;
		this.body.onSelect = onSelect;
		this.body.onCancel = onCancel;
	}

	getTreeList(): TreeList {
		return this.body;
	}

	override handleInput(data: string): void {
		const keys = getKeybindings();
		const { selected } = this.body;
		if (this.#labelInput) this.#labelInput.handleInput(data);
		else if (this.onCopy && keys.matches(data, "app.message.copy")) this.onCopy(selected?.text);
		else if (this.#onLabel && selected && keys.matches(data, "app.tree.editLabel")) this.#editLabel(selected.node);
		else super.handleInput(data);
	}

	#editLabel({ entry, label = "" }: SessionTreeNode): void {
		const input = new Input({ prompt: " Label: " });
		const show = (from: object, to: Input | TreeList) => {
			this.children = this.children.map((child) => (child === from ? to : child));
			this.#labelInput = to === input ? input : undefined;
		};
		input.focused = true;
		input.setValue(label);
		input.onEscape = () => show(input, this.body);
		input.onSubmit = (typed) => {
			show(input, this.body);
			this.body.updateNodeLabel(entry.id, typed.trim() || undefined);
			this.#onLabel?.(entry.id, typed.trim() || undefined);
		};
		show(this.body, input);
	}
}

watch(TreeSelectorComponent);
