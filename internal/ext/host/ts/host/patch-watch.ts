// All that the host needs of ./patches.ts, which is loaded only with a class that it watches.

/** The extensions that may have patched a class. */
export interface Suspects {
	readonly mode: string;
	/** Says that something else is drawn here now. */
	changed(): void;
	warn(message: string): void;
	/** Has an event sent here, whether or not an extension handles it. */
	expect(event: string): void;
}

interface PatchWatch {
	check?(suspects: Suspects, path: string): void;
	heard?(suspects: Suspects, event: { type: string; reason?: string }): void;
	draws: boolean;
}

export const patchWatch: PatchWatch = { draws: false };
