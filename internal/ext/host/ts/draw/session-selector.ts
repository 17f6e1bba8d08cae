import { describeError } from "../host/ipc.ts";
import { watch } from "../host/patches.ts";
import type { SessionInfo } from "../pi-coding-agent/session-manager.ts";
import { getKeybindings, replaceControlCharacters } from "../pi-tui/index.ts";
import { Dialog } from "./dialogs.ts";
import { keyHint } from "./hints.ts";
import { SearchList } from "./search-list.ts";
import { theme } from "./theme.ts";

type Loader = () => Promise<SessionInfo[]>;

function titleOf({ name, firstMessage }: SessionInfo): string {
	return replaceControlCharacters(name ?? firstMessage);
}

class SessionList extends SearchList<SessionInfo> {
	declare onSelect?: (path: string) => void;

	constructor(currentPath: string | undefined) {
		super({
			rows: 10,
			ordered: true,
			label: (info) =>
				`${info.modified.toISOString().slice(0, 10)}  ${titleOf(info)}${info.path === currentPath ? " ✓" : ""}`,
			searched: (info) => `${info.id} ${titleOf(info)} ${info.cwd} ${info.allMessagesText}`,
		});
		this.onChoose = ({ path }) => this.onSelect?.(path);
	}

	getSelectedSessionPath(): string | undefined {
		return this.selected?.path;
	}

	setSessions(sessions: SessionInfo[]): void {
		this.setItems(sessions.toSorted((a, b) => b.modified.getTime() - a.modified.getTime()));
	}
}

/** Picks a stored session. It renames and deletes none. */
export class SessionSelectorComponent extends Dialog<SessionList> {
	readonly #loaders: Loader[];
	readonly #requestRender: () => void;

	constructor(
		ofProject: Loader,
		ofAll: Loader,
		onSelect: (path: string) => void,
		onCancel: () => void,
		_onExit: () => void,
		requestRender: () => void,
		_options?: object,
		currentPath?: string,
	) {
		super("Pick a session", new SessionList(currentPath), onCancel);
		this.#loaders = [ofProject, ofAll];
		this.#requestRender = requestRender;
		this.body.onSelect = onSelect;
		this.body.onCancel = onCancel;
		void this.#load();
	}

	getSessionList(): SessionList {
		return this.body;
	}

	override handleInput(data: string): void {
		if (getKeybindings().matches(data, "tui.input.tab")) {
			this.#loaders.reverse();
			void this.#load();
		} else super.handleInput(data);
	}

	async #load(): Promise<void> {
		const [load] = this.#loaders;
		try {
			const sessions = await load();
			if (load === this.#loaders[0]) this.body.setSessions(sessions);
			this.description.setText(keyHint("tui.input.tab", "switches between this project and all"));
		} catch (error) {
			this.description.setText(theme.fg("error", describeError(error).message));
		}
		this.#requestRender();
	}
}

watch(SessionSelectorComponent);
